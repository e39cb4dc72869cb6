"""Patterns match what the reference of their dialect matches."""

import json
import random
import subprocess

import pytest
from tokenizers import Regex, decoders

from tokenry.patterns import Automaton, compile_pattern, replace
from tokenry.spec.patterns import Pattern

CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
UPPER, LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
LEAD, SPACES = r"[^\r\n\p{L}\p{N}]?", r"\s*[\r\n]+|\s+(?!\S)|\s+"
REAL = {
    "gpt2": r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "r50k": r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
    "cl100k": r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
    "o200k": rf"{LEAD}{UPPER}*{LOWER}+{CONTRACTIONS}?|{LEAD}{UPPER}+{LOWER}*{CONTRACTIONS}?"
    rf"|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{SPACES}",
    "tekken": rf"{LEAD}{UPPER}*{LOWER}+|{LEAD}{UPPER}+{LOWER}*"
    rf"|\p{{N}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{SPACES}",
    "llama3": rf"{CONTRACTIONS}|{LEAD}\p{{L}}+|\p{{N}}{{1,3}}"
    rf"| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{SPACES}",
    "qwen": rf"{CONTRACTIONS}|{LEAD}\p{{L}}+|\p{{N}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{SPACES}",
    "deepseek": r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+"""
    rf"|[^\r\n\p{{L}}\p{{P}}\p{{S}}]?[\p{{L}}\p{{M}}]+| ?[\p{{P}}\p{{S}}]+[\r\n]*|{SPACES}",
    "deepseek-cjk": "[一-龥\u3040-ゟ゠-ヿ]+",
    "clip": r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d"
    r"|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+",
    "bloom": r" ?[^(\s|[.,!?…。，、।۔،])]+",
    "falcon": "[0-9][0-9][0-9]",
    "kimi": r"[\p{Han}]+|[\p{Lu}\p{Lo}&&[^\p{Han}]]*[\p{Ll}\p{Lo}&&[^\p{Han}]]+",
}
# Each is valid in every dialect, and none matches the empty text.
CONSTRUCTS = r"""
    \w+ [\w]+ \W [^\W\d] \d \h+ \H \s \S+ . (?m). \N \R a$ a\z a\Z ^a \Aa \n^ \ba a\b a\B
    a{1,2}+ a{2}?b a{1,2}? a+?b? a+?+b a++a a*+b a?+a a{,2}b a{2,} {a a{x (?>a|ab)b (?>a+)b
    (?i)k (?i)s (?i)i (?i:ß) (?i:[ß]) (?i)\p{Lu} (?i)\P{Lu} (?i)[\P{Lu}] (?i)[^\p{Lu}] (?i)[^[^a]]
    a(?i)b|s (a(?i)b)s (?:a(?i)b)s (?i)a(?-i)b (?x)a#b a(?#b)s \p{^L} \p{Greek} \p{lowercase_letter}
    \p{Han} \p{Emoji} \p{Word} \p{Punct} \p{Alnum} \p{Cntrl} \p{Blank}
    \p{Alpha} \p{Cn} \p{C} \p{Any} \p{LC} \x61 \x{1F600} \u00e9 \e|\v|\f \. []a] [^]a] [a-] [-a]
    [a-b-s] [a-s&&[^b]] [a-s--b] [a~~b] [\b] [[:punct:]] [[:alpha:]] [[:^alpha:]] [[:alnum:]]
    [[:space:]] [[:blank:]] [[:upper:]] [[:lower:]] [[:word:]] [[:graph:]] [[:print:]] [[:cntrl:]]
    [[:digit:]] [[:xdigit:]] [[:ascii:]] (a|b)\1 (?<x>a|b)\k<x> (?<=a)b (?<!a)b a(?=bs) a(?!bs)
    a(?=\s|$) a(?!b|s) b(?:|a)* b(?:a|)+s
""".split()  # noqa: SIM905
ONLY_ONIGURUMA = [r"\xc3\xa9", r"\141", "a**b", r"\p{Graph}", r"\p{Print}"]
FRAGMENTS = [
    *"aaabbsSABkiIİıſ\u212aßẞé中。αँ1٣²_'-]~{.$€😀\b\x1b\v\x85\xa0\u200c\u0378\ue000\t\r\n\n  ",
    *["aa", "ab", "abs", "aB", "aBS", "'ll", "'S", "123", "\r\n", "a{x", "ss"],
]
RANDOM = random.Random(0)
TEXTS = ["".join(RANDOM.choices(FRAGMENTS, k=8)) for _ in range(40)]
TEXTS += ["".join(FRAGMENTS), "a\n", "a\n\n", "a\na", "aaaaab", "baas", "b aBS aBs as bb  "]

TOKENIZERS_1 = """
import json, sys
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
sources, texts, syntax = json.load(sys.stdin)
parts = {text[a:b] for text in texts for b in range(len(text) + 1) for a in range(b)}
tokenizer = Tokenizer(models.WordLevel({p: i for i, p in enumerate(parts)}, unk_token="a"))
results = []
for source in sources:
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(source, syntax=syntax), "removed", True)
    compiled = tokenizer.compile()
    results.append([compiled.tokenize(text) for text in texts])
json.dump(results, sys.stdout)
"""


@pytest.mark.parametrize("edition", ["1.0", "2.0"])
@pytest.mark.parametrize("dialect", ["oniguruma", "tiktoken"])
@pytest.mark.parametrize("name", REAL)
def test_real_patterns_become_automata(name, dialect, edition):
    assert isinstance(compile_pattern(Pattern(REAL[name], dialect), edition), Automaton)


@pytest.mark.parametrize("source", [*REAL.values(), *CONSTRUCTS, *ONLY_ONIGURUMA])
def test_oniguruma_dialect_matches_as_tokenizers_does(source, pieces, oniguruma_pieces):
    matcher = compile_pattern(Pattern(source))
    for text in TEXTS:
        assert pieces(matcher, text) == oniguruma_pieces(source, text), text


RUNS = r"""
    first CLASS office sss ss+ ffi? s(?=st) s(?:s) (?:s)s (?:as)s (?:.s)s s(?:s)? s(?#c)s s{1}s
    \x73s ſs s(s) s(?i:s) s[s] f(?:f(?:i)) (?<=s)s
""".split()  # noqa: SIM905


@pytest.mark.parametrize("word", RUNS)
def test_letters_that_ignore_case_match_their_ligatures(word, pieces, oniguruma_pieces):
    text = "First ﬁrﬆ claẞ aß Class oﬃce oﬀice ofﬁce OFFICE ßs sß sſs ﬀ sﬅ"
    assert pieces(compile_pattern(Pattern(f"(?i){word}")), text) == oniguruma_pieces(
        f"(?i){word}", text
    )


@pytest.mark.parametrize("source", [*REAL.values(), *CONSTRUCTS, r"\pL", r"\p{sc=Han}", "(?s)."])
def test_tiktoken_dialect_matches_as_tiktoken_does(source, pieces, tiktoken_pieces):
    matcher = compile_pattern(Pattern(source, "tiktoken"))
    for text in TEXTS[-12:]:
        assert pieces(matcher, text) == tiktoken_pieces(source, text), text


@pytest.mark.parametrize(
    ("dialect", "syntax"), [("oniguruma", "oniguruma"), ("tiktoken", "fancy_regex")]
)
def test_second_edition_matches_as_tokenizers_1_does(dialect, syntax, pieces, tokenizers1):
    sources = [*REAL.values(), *CONSTRUCTS]
    request = json.dumps([sources, TEXTS, syntax]).encode()
    results = json.loads(subprocess.check_output([tokenizers1, "-c", TOKENIZERS_1], input=request))
    wrong = []
    for source, expected in zip(sources, results, strict=True):
        matcher = compile_pattern(Pattern(source, dialect), "2.0")
        if [pieces(matcher, text) for text in TEXTS] != expected:
            wrong.append(source)
    assert not wrong


def test_a_literal_has_no_special_characters(pieces):
    assert pieces(compile_pattern(Pattern("a.(", "literal")), "ab( a.(a.(") == ["a.(", "a.("]


def test_a_literal_of_more_characters_than_there_are_classes_still_matches(spans):
    source = "".join(map(chr, range(0x4E00, 0x5000)))
    assert spans(compile_pattern(Pattern(source, "literal")), f"x{source}") == [(1, 513)]


def test_surrogates_are_of_category_cs(pieces):
    assert pieces(compile_pattern(Pattern(r"\p{Cs}\p{C}\P{L}")), "a\ud800\udfff\ud800") == [
        "\ud800\udfff\ud800"
    ]


@pytest.mark.parametrize("text", ["", "b", "baab ", " a\n a"])
@pytest.mark.parametrize(
    "pattern",
    [
        *map(Pattern, ["a*", "|a", r"(?<!\n)^ ", "$", r"\b", "a+"]),
        *(Pattern(source, "literal") for source in ["", "a"]),
    ],
)
def test_replace_is_the_replace_decoder(pattern, text):
    source = pattern.source if pattern.dialect == "literal" else Regex(pattern.source)
    assert replace(pattern, text, r"\0") == decoders.Replace(source, r"\0").decode([text])
