"""Write the roots that the morpheme tables lack: `python -m tools.stem_lists [ta] [en]`.

Tamil's come from the corpus alone. English's come from the corpus and from the odd lines of the
SIGMORPHON words. What the benchmarks score on is never read.
"""

import re
import sys
import textwrap
from collections import Counter

from tests.fixtures import corpora, morphemes
from tokenry.text.morphology import joining, tables
from tokenry.text.morphology.analyser import Analyser
from tokenry.text.morphology.grammar import ROOT, Grammar

LEAST_ENDINGS = 3  # different ones that a Tamil verb is seen with
DECLENSION = ["ஐ", "இல்", "இன்", "ஆல்", "ஓடு", "உக்கு", "க்கு", "கள்"]
LEAST_COUNT = 10  # of an English word
SURE = 3.2  # an affix that costs more is often just a part of a root


def count_words(corpus, pattern):
    return Counter(word for text in corpora.documents(corpus) for word in re.findall(pattern, text))


def tamil(grammar):
    """A guessed verb must be seen with several endings, and a noun both alone and declined."""
    words, analyser, endings = count_words("indic", "[\u0b83-\u0bcd]+"), Analyser(grammar), {}
    for word in words:
        root, *rest = analyser.parts(word)
        if root.entry.guessed and root.entry.kind and len(root.entry.sounds) > 2:
            endings.setdefault(root.entry, set()).add(rest[0].text if rest else "")
    cases = [joining.identify(grammar, [("மரம்", ""), (case, "")])[1] for case in DECLENSION]

    def believed(root):
        if root.kind != "noun":
            return len(endings[root]) >= LEAST_ENDINGS
        declined = (joining.join(grammar, [root, case]) for case in cases)
        bare = grammar.write(root.sounds)
        unexplained = bare in words and analyser.parts(bare)[0].entry.guessed
        return unexplained and any(form in words for form in declined)

    return [(root.kind, grammar.write(root.sounds)) for root in endings if believed(root)]


def english(grammar):
    """The annotated roots and the common words, shortest first, unless affixes explain them."""
    given = Counter(part for _, parts in morphemes.english_words(odd=True) for part in parts)
    counts = count_words("english", r"\b[A-Za-z][a-z]{2,}\b")
    common = {word for word, count in counts.items() if count >= LEAST_COUNT}
    names = {word.lower() for word in common if counts[word] > 20 * counts[word.lower()]}
    roots = {part for part in given if re.fullmatch("[a-z]{3,}", part)} - grammar.affixes.keys()
    roots = {root for root in roots if len(root) > 3 or (root in common and given[root] > 1)}
    words = roots | {word for word in common if word.islower() and word not in grammar.affixes}
    analyser, kept = Analyser(grammar), []
    for word in sorted((words | names) - grammar.roots.keys(), key=lambda w: (len(w), w)):
        entries = [part.entry for part in analyser.parts(word)]
        found = [entry for entry in entries if entry.label == ROOT]
        sure = all(entry.cost < SURE for entry in entries if entry.label != ROOT)
        explained = sure and len(found) == 1 and not found[0].guessed
        inflected = entries[-1].label == "inflection" or word.endswith(("ly", "ness"))
        if word not in words or not explained or (word in roots and not inflected):
            kind = "stem" if word in roots or len(word) > 3 else "short"
            kept.append((kind if word in words else "name", word))
            grammar.add_roots(kept[-1][0], [word], grammar.table.induced_cost)
    return kept


def main():
    for language in sys.argv[1:] or tables.LANGUAGES:
        found = {"ta": tamil, "en": english}[language](Grammar(tables.read(language), {}))
        lines = ["# Written by tools/stem_lists.py. NOTICE credits the sources."]
        for kind in sorted({kind for kind, _ in found}):
            roots = " ".join(sorted(root for other, root in found if other == kind))
            lines += [f"{kind} {line}" for line in textwrap.wrap(roots, 90)]
        tables.induced_path(language).write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
