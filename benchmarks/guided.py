"""The table of guided vocabularies: Tamil that none has seen, under ours, plain BPE and o200k.

F1 is agreement with Tokenry's own analyser, not with people. Most of its boundaries lie inside a
letter; a cut counts there or at the start of that letter.
"""

import re
from itertools import accumulate

import tokenry
from benchmarks import corpora, morphemes
from benchmarks.measure import files_of
from tokenry.training.bpe.morphemes import cuts

COLUMNS = ["tokens a word", "% letters cut", "seen, and cut", "analyser F1"]
ROWS = [("morphemes", "guided", str(size)) for size in (4000, 8000, 16000)]
WORD = re.compile("[\u0b82-\u0bd7]+")


def rows(words):
    return [row for row in ROWS if words <= set(row)]


def score(tokenizer, words, seen):
    """Each word is encoded after a space, as in running text."""
    tokens, cut, letters, pairs = 0, [], 0, []
    for word in words:
        pieces = [tokenizer.decode_bytes([id]) for id in tokenizer.encode(" " + word, False)]
        found = {at - 1 for at in morphemes.edges(pieces)} - {0}
        offsets = list(accumulate((len(c.encode()) for c in word), initial=0))
        spans = tokenry.grapheme_spans(word, "ta")
        cut += [word[a:b] for a, b in spans if any(offsets[a] < at < offsets[b] for at in found)]
        exact = {part.start for part in tokenry.morphemes(word, "ta")}
        moved = {offsets[at]: offsets[a] for a, b in spans for at in exact if a < at < b}
        wanted = {offsets[at] for at in cuts(word, "ta")}
        pairs.append((wanted, {moved.get(at, at) for at in found} - {0}))
        tokens, letters = tokens + len(pieces), letters + len(spans)
    known = sum(letter in seen for letter in cut)
    return [tokens / len(words), 100 * len(cut) / letters, known, morphemes.f1(pairs)]


def measure(_, __, size, options):
    texts = [text for text in corpora.documents("indic", None, options.data) if WORD.search(text)]
    unseen = corpora.files("parallel/flores/tam_Taml.txt", options.data)[0].read_text("utf-8")
    seen = set(tokenry.graphemes(" ".join(texts), "ta"))
    tokenizers = {
        "tokenry": tokenry.train(texts, vocab_size=int(size), morphemes="ta"),
        "plain": tokenry.train(texts, vocab_size=int(size)),
        "o200k": tokenry.load(files_of("o200k").json),
    }
    return {name: score(one, WORD.findall(unseen), seen) for name, one in tokenizers.items()}


def describe(name, results):
    tokens, cut, known, f1 = results[name]
    return [f"{tokens:.3f}", f"{cut:.2f}", str(known), f"{f1:.1f}"]
