"""Write the roots that the morpheme tables lack: `python -m tools.stem_lists [ta] [en]`.

Tamil's come from the corpus alone. English's come from the corpus and from the odd lines of the
SIGMORPHON words. What the benchmarks score on is never read.
"""

import re
import sys
import textwrap
from collections import Counter

from benchmarks import corpora, morphemes
from tokenry.text.morphology import joining, tables
from tokenry.text.morphology.analyser import Analyser
from tokenry.text.morphology.grammar import ROOT, Grammar

LEAST_ENDINGS = 3  # different ones that a Tamil verb is seen with
DECLENSION = ["ஐ", "இல்", "இன்", "ஆல்", "ஓடு", "உக்கு", "க்கு", "கள்"]
LEAST_COUNT = 10  # of an English word


def count_words(corpus, pattern):
    return Counter(word for text in corpora.documents(corpus) for word in re.findall(pattern, text))


def tamil(grammar):
    """A guessed verb must be seen with several endings, and a noun both alone and declined."""
    words, analyser, endings = count_words("indic", "[\u0b83-\u0bcd]+"), Analyser(grammar), {}
    for word in words:
        root, *rest = analyser.parts(word)
        if root.entry.guessed and root.entry.kind and len(root.entry.sounds) > 2:
            endings.setdefault(root.entry, set()).add(rest[0].text if rest else "")
    cases = [joining.identify(grammar, [("மரம்", None), (case, None)])[1] for case in DECLENSION]

    def believed(root):
        if root.kind != "noun":
            return len(endings[root]) >= LEAST_ENDINGS
        declined = (joining.join(grammar, [root, case]) for case in cases)
        return grammar.write(root.sounds) in words and any(form in words for form in declined)

    return [(root.kind, grammar.write(root.sounds)) for root in endings if believed(root)]


def english(grammar):
    """The annotated roots; then, shortest first, the common words that those do not explain."""
    given = {part for _, parts in morphemes.english_words(odd=True) for part in parts}
    roots = {part for part in given if re.fullmatch("[a-z]{3,}", part)} - grammar.affixes.keys()
    counts = count_words("english", r"\b[a-z]{3,}\b")
    roots = {root for root in roots if len(root) > 4 or counts[root] >= 3}
    words = {word for word, count in counts.items() if count >= LEAST_COUNT} | roots
    analyser, kept = Analyser(grammar), []
    for word in sorted(words - grammar.roots.keys(), key=lambda word: (len(word), word)):
        entries = [part.entry for part in analyser.parts(word)]
        inflected = entries[-1].label == "inflection" or word.endswith(("ly", "ness"))
        doubtful = any(e.guessed for e in entries) or sum(e.label == ROOT for e in entries) > 1
        if doubtful or (word in roots and not inflected):
            grammar.add_roots("stem", [word], grammar.table.induced_cost)
            kept.append(("stem", word))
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
