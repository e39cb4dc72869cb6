"""How a vocabulary guided by morphemes, plain BPE and o200k cut Tamil that none has seen."""

import tokenry
from benchmarks.tables import print_heading, print_row
from tests.fixtures import corpora
from tests.fixtures.fetch import fetch
from tests.fixtures.guided import WORD, score

SIZES = [4000, 8000, 16000]


def tokenizers(texts):
    """Yield each tokenizer with its name."""
    for size in SIZES:
        yield f"guided {size}", tokenry.train(texts, vocab_size=size, morphemes="ta")
        yield f"plain {size}", tokenry.train(texts, vocab_size=size)
    yield "o200k", tokenry.load(fetch("o200k-json"))


if __name__ == "__main__":
    texts = [text for text in corpora.documents("indic") if WORD.search(text)]
    [flores] = corpora.files("parallel/flores/tam_Taml.txt", corpora.DATA)
    unseen = WORD.findall(flores.read_text("utf-8"))
    seen = set(tokenry.graphemes(" ".join(texts), "ta"))
    print_heading(["Vocabulary", "Tokens a word", "Letters cut", "Seen, and cut", "Analyser F1"])
    for name, tokenizer in tokenizers(texts):
        tokens, cut, known, f1 = score(tokenizer, unseen, seen)
        print_row([name, f"{tokens:.3f}", f"{cut:.2f}%", known, f"{f1:.1f}"])
