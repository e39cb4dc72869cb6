"""What SuperBPE and parity-aware BPE gain at 32,000 tokens."""

from itertools import product

import regex

import tokenry
from benchmarks.tables import print_heading, print_row
from tests.fixtures import corpora

# The corpus, script and FLORES file of each language.
LANGUAGES = {
    "English": ("english", "Latin", "eng_Latn"),
    "Russian": ("multilingual", "Cyrillic", "rus_Cyrl"),
    "Thai": ("multilingual", "Thai", "tha_Thai"),
    "Arabic": ("multilingual", "Arabic", "arb_Arab"),
    "Korean": ("multilingual", "Hangul", "kor_Hang"),
    "Tamil": ("indic", "Tamil", "tam_Taml"),
    "Hindi": ("indic", "Devanagari", "hin_Deva"),
}
STEERING = 500  # lines; the rest are measured


def cost(tokenizer, texts):
    return len(tokenizer.encode_batch(texts).ids)


def gini(costs):
    return sum(abs(a - b) for a, b in product(costs, costs)) / (2 * len(costs) * sum(costs))


def in_script(documents, script):
    letters = regex.compile(rf"\p{{{script}}}")
    return [text for text in documents if 3 * len(letters.findall(text[:300])) > len(text[:300])]


def flores(name):
    [path] = corpora.files(f"parallel/flores/{name}.txt", corpora.DATA)
    return path.read_text(encoding="utf-8").splitlines()


def print_superwords(documents):
    cut = len(documents) * 9 // 10
    plain, wide = (tokenry.train(documents[:cut], name) for name in ("bpe", "superbpe"))
    for name, texts in {"unseen documents": documents[cut:], "FLORES": flores("eng_Latn")}.items():
        print(f"SuperBPE, {name}: {1 - cost(wide, texts) / cost(plain, texts):.1%} fewer tokens")


def print_parity(documents):
    sources = {
        name: in_script(documents[corpus], script)
        for name, (corpus, script, _) in LANGUAGES.items()
    }
    lines = {name: flores(file) for name, (_, _, file) in LANGUAGES.items()}
    steering = {name: text[:STEERING] for name, text in lines.items()}
    print_heading(["Tokens", *LANGUAGES, "Gini"])
    for algorithm, parallel in {"bpe": None, "parity": steering}.items():
        tokenizer = tokenry.train(sources, algorithm, parallel=parallel)
        costs = [cost(tokenizer, text[STEERING:]) for text in lines.values()]
        print_row([algorithm, *costs, f"{gini(costs):.3f}"])


if __name__ == "__main__":
    documents = {name: corpora.documents(name) for name in ("english", "multilingual", "indic")}
    print_superwords(documents["english"])
    print_parity(documents)
