"""The inputs of a job: its corpus in several sizes, and text that no corpus is much like."""

import base64
import random
import unicodedata

from tests.fixtures import corpora

EMOJI = [*map(chr, range(0x1F300, 0x1F650)), "👩‍👩‍👧", "👍🏽", "🇮🇳", "❤️"]
CONTROL = ["<|endoftext|>", "[SEP]", "</s>", "<|im_start|>", "[MASK]"]
DOCUMENT = 4000  # characters in a generated document


def usual(job, data, times=1):
    return corpora.documents(job.corpus, times * job.megabytes, data)


def lines(job, data):
    found = (line for document in usual(job, data) for line in document.split("\n"))
    return list(dict.fromkeys(line for line in found if 30 <= len(line) <= 300))


def generated(part):
    """An input of the usual size, joined from what `part(random, words)` gives."""

    def documents(job, data):
        chance, words = random.Random(0), " ".join(usual(job, data)).split()
        text = bytearray()
        while len(text) < job.megabytes * 1e6:
            text += part(chance, words).encode()
        whole = text.decode()
        return [whole[start : start + DOCUMENT] for start in range(0, len(whole), DOCUMENT)]

    return documents


def decomposed(job, data):
    documents = corpora.documents("multilingual", job.megabytes, data)
    return [unicodedata.normalize("NFD", document) for document in documents]


def million(job, data):
    words = " ".join(usual(job, data)).split()
    chance = random.Random(0)
    starts = (chance.randrange(len(words)) for _ in range(1_000_000))
    return [" ".join(words[start : start + 2]) for start in starts]


INPUTS = {
    "line": lambda job, data: lines(job, data)[:1],
    "lines": lines,
    "usual": usual,
    "tenfold": lambda job, data: usual(job, data, 10),
    "book": lambda job, data: ["\n\n".join(usual(job, data, 10))],
    "emoji": generated(lambda c, words: f"{c.choice(words)} {''.join(c.choices(EMOJI, k=2))} "),
    "numbers": generated(lambda c, _: f"{c.uniform(-1e4, 1e4):.3f}, {c.randrange(10**7)}\n"),
    "base64": generated(lambda c, _: base64.b64encode(c.randbytes(57)).decode()),
    "control": generated(lambda c, words: f"{c.choice(words)} {c.choice(CONTROL)}"),
    "nfd": decomposed,
    "million": million,
}
