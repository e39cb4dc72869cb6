r"""The families of BPE tokenizers, by the names that the field `tokenizer.ggml.pre` gives them.

A GGUF file holds no pattern, only such a name. Each pattern here matches what llama.cpp's code for
that name does, which is not always what the model's tokenizer.json says:

- llama.cpp tells a letter's case only in ASCII, so GPT-4o's and tekken's patterns differ.
- A range of characters never holds white space beyond ASCII, hence the `&&\S` in some classes.
"""

from typing import NamedTuple

from tokenry.errors import FormatError
from tokenry.spec import Pattern
from tokenry.spec.splitters import GPT2_PATTERN, Split


class Family(NamedTuple):
    """How one family splits and merges text, and what it adds unless the file says otherwise."""

    patterns: tuple[str | Split, ...]  # each divides the pieces of the one before
    ignore_merges: bool = False
    byte_level: bool = True  # or else it merges characters, with `▁` for a space
    adds: tuple[str, ...] = ()  # "bos" and "sep"
    always_adds_bos: bool = False

    def splits(self) -> list[Split]:
        """The patterns as steps."""
        return [Split(Pattern(p)) if isinstance(p, str) else p for p in self.patterns]


_CONTRACTION = r"'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL])"
_LEAD = r"[^\r\n\p{L}\p{N}]?"  # the space or sign that a word may start with
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_DIGIT, _DIGITS, _NUMBER = r"\p{N}", r"\p{N}{1,3}", r"\p{N}+"
_GPT2 = GPT2_PATTERN.source


def _like_gpt4(
    number: str, word: str = r"\p{L}+", signs: str = _SIGNS + r"[\r\n]*", spaces: str = _SPACES
) -> str:
    return f"{_CONTRACTION}|{_LEAD}{word}|{number}|{signs}|{spaces}"


def _like_gpt4o(number: str, *words: str, ending: str = f"(?:{_CONTRACTION})?") -> str:
    branches = [_LEAD + word + ending for word in words]
    return "|".join([*branches, number, _SIGNS + r"[\r\n/]*", _SPACES])


def _cased_words(letters: str) -> tuple[str, str]:
    upper, lower = f"[{letters}&&[^a-z]]", f"[{letters}&&[^A-Z]]"
    return f"{upper}*{lower}+", f"{upper}+{lower}*"


_LLAMA3, _QWEN2 = _like_gpt4(_DIGITS), _like_gpt4(_DIGIT)
_MARKED_WORD = r"[\p{L}\p{M}]+"
_DEEPSEEK_WORDS = r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+"
_DEEPSEEK3 = rf"{_DEEPSEEK_WORDS}[\r\n]*|{_SPACES}"
_HAN_AND_KANA = r"[\u4e00-\u9fa5\u3040-\u30ff]+"
_DEEPSEEK_SCRIPTS = r"[\u0800-\u9fa5\uac00-\ud7ff&&\S]+"
_DEEPSEEK_LETTERS = (
    r"\s?[A-Za-z\u00b5\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u01ba\u01bc-\u01bf\u01c4-\u0293"
    r"\u0295-\u02af\u0370-\u0373\u0376\u0377\u037b-\u037d\u037f\u0386\u0388-\u038a\u038c"
    r"\u038e-\u03a1\u03a3-\u03f5\u03f7-\u0481\u048a-\u052f\u0531-\u0556\u10a0-\u10c5\u13a0-\u13f5"
    r"\u13f8-\u13fd\u1c90-\u1cba\u1cbd-\u1cbf\u1d00-\u1d2b\u1d6b-\u1d77\u1d79-\u1d9a\u1e00-\u1f15"
    r"\u1f18-\u1f1d\u1f20-\u1f45\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d"
    r"\u1f80-\u1fb4\u1fb6-\u1fbc\u1fbe\u1fc2-\u1fc4\u1fc6-\u1fcc\u1fd0-\u1fd3\u1fd6-\u1fdb"
    r"\u1fe0-\u1fec\u1ff2-\u1ff4\u1ff6-\u1ffc\u2102\u2107\u210a-\u2113\u2115\u2119-\u211d\u2124"
    r"\u2126\u2128\u212a-\u212d\u212f-\u2134\u2139\u213c-\u213f\u2145-\u2149\u214e\u2183\u2184"
    r"\u2c00-\u2c7b\u2c7e-\u2ce4\u2ceb-\u2cee\u2cf2\u2cf3\ua640-\ua66d\ua680-\ua69b\ua722-\ua76f"
    r"\ua771-\ua787\ua78b-\ua78e\uab70-\uabbf\ufb00-\ufb06\ufb13-\ufb17\uff21-\uff3a\uff41-\uff5a"
    r"\x{10400}-\x{1044f}\x{104b0}-\x{104d3}\x{104d8}-\x{104fb}\x{10c80}-\x{10cb2}"
    r"\x{10cc0}-\x{10cf2}\x{118a0}-\x{118df}\x{1e900}-\x{1e943}]+"
)
_DEEPSEEK_SIGNS = r"\s?[!-/:-~\uff01-\uff0f\uff1a-\uff5e\u2018-\u201f\u3001\u3002]+"
_BLOOM = r" ?[^\s()|.,!?\u2026\u3002\uff0c\u3001\u0964\u06d4\u060c]+"
_YOUTU_SCRIPTS = (
    r"[\uac00-\ud7a3\u3131-\u318e]+|[\u3105-\u312f]+|"
    r"[\uff01\u2026\u201c\u201d\u2018\u2019\u2014\uff1a\uff1b\uff0c\u3001-\u303f\ufe30-\ufe4f]+|"
) + _HAN_AND_KANA
_AFMOE_SCRIPTS = (
    r"[\u0e40-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u2f00-\u2fdf\u3040-\u30ff"
    r"\u3400-\u4dbf\u4e00-\ufaff\uff65-\uff9f]+"
)
_KIMI_HAN = (
    r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    r"\x{20000}-\x{2a6df}\x{2a700}-\x{2ebef}\x{2f800}-\x{2fa1f}"
)
_KIMI = (
    rf"[{_KIMI_HAN}]+|{_LEAD}[\p{{L}}&&[^{_KIMI_HAN}]]+(?:{_CONTRACTION})?|{_DIGITS}|"
    rf"{_SIGNS}[\r\n]*|{_SPACES}"
)
_JAIS_SPACES = "|".join(
    [r"\s*[\r\n]+", *(rf"\s{{{1 << n}}}(?!\S)" for n in range(9, 1, -1)), r"\s{1,2}(?!\S)|\s"]
)
# Digits in threes from the right. The first group stays with the text before it.
_THOUSANDS = Split(Pattern(r"\p{N}{1,3}(?=(?:\p{N}{3})*(?!\p{N}))"), "MergedWithPrevious")
_CHAMELEON = ("<sentinel:[0-9]+>", "IMGIMG[A-I]{1,4}Z", r"[\t\n]| {4}| {2}", _DIGIT)

# Names that share a family are separated by spaces.
_FAMILIES = {
    "default": Family((r"[\p{P}$+<=>^~|]+", _GPT2, _NUMBER, "[0-9]{3}")),
    "gpt-2 phi-2 mpt olmo jais trillion granite-docling exaone4 gigachat a.x-4.0 mellum "
    "modern-bert jina-es jina-de jina-v2-es jina-v2-de": Family((_GPT2,)),
    "roberta-bpe jina-v1-en jina-v2-code": Family((_GPT2,), adds=("sep",)),
    "starcoder refact command-r smollm codeshell exaone minerva-7b mellum2": Family(
        (_DIGIT, _GPT2)
    ),
    "falcon": Family((r"[\p{P}$+<=>^~|`]+", _GPT2, "[0-9]{3}")),
    "chameleon": Family((*_CHAMELEON, r"[\p{P}!-/:-@\[-`{-~]", _GPT2), adds=("bos",)),
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 pixtral midm-2.0 lfm2 jina-v5-nano": Family(
        (_LLAMA3,), ignore_merges=True, adds=("bos",)
    ),
    "dbrx smaug-bpe chatglm-bpe": Family((_LLAMA3,)),
    "glm4 glm5": Family((_LLAMA3,), ignore_merges=True),
    "minicpm5": Family((_DIGITS, _like_gpt4(_NUMBER)), ignore_merges=True),
    "jais-2": Family((_like_gpt4(_DIGITS, spaces=_JAIS_SPACES),)),
    "qwen2 deepseek-r1-qwen kormo f2llmv2 megrez stablelm2 hunyuan solar-open grok-2 "
    "bailingmoe bailingmoe2 llada-moe": Family((_QWEN2,)),
    "qwen35": Family((_like_gpt4(_DIGIT, _MARKED_WORD, r" ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*"),)),
    "laguna": Family((r"\n+", _QWEN2)),
    "ufakzeka": Family((_QWEN2.removeprefix(f"{_CONTRACTION}|"),)),
    "seed-coder": Family((_like_gpt4(_DIGIT, signs=_SIGNS),)),
    "exaone-moe": Family(
        (_like_gpt4(_DIGIT, r"\p{L}(?:[\p{L}\p{M}]| \p{L})*", _SIGNS + r"[\r\n/]?"),)
    ),
    "gpt-4o llama4 kanana2 talkie minimax-m2": Family(
        (_like_gpt4o(_DIGITS, *_cased_words(r"\p{L}")),)
    ),
    "granite-embed-multi-97m": Family(
        (_like_gpt4o(_DIGITS, *_cased_words(r"\p{L}\p{M}")),), ignore_merges=True
    ),
    "tekken": Family(
        (_like_gpt4o(_DIGIT, *_cased_words(r"\p{L}"), ending=""),),
        ignore_merges=True,
        adds=("bos",),
    ),
    "youtu": Family((_YOUTU_SCRIPTS, _like_gpt4o(_DIGIT, _MARKED_WORD)), ignore_merges=True),
    "tiny_aya cohere2moe": Family((_THOUSANDS, _like_gpt4o(_DIGITS, _MARKED_WORD))),
    "kimi-k2": Family((_KIMI,)),
    "deepseek-llm": Family(
        (r"[\r\n]", _DEEPSEEK_LETTERS, _DEEPSEEK_SIGNS, r"\s+\z", _DEEPSEEK_SCRIPTS, _NUMBER)
    ),
    "deepseek-coder": Family((r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _DEEPSEEK_SCRIPTS, _DIGIT)),
    "deepseek-v3 hunyuan-dense joyai-llm hy_v4": Family((_DIGITS, _HAN_AND_KANA, _DEEPSEEK3)),
    "spark2_5": Family(
        (_DIGITS, _HAN_AND_KANA, rf"{_DEEPSEEK_WORDS}|[\r\n]|\s+(?!\S)|\s+", _DIGIT)
    ),
    "afmoe": Family((_THOUSANDS, _AFMOE_SCRIPTS, _DEEPSEEK3)),
    "bloom poro-chat gpt3-finnish": Family((_BLOOM,)),
    "viking": Family((_BLOOM, _DIGIT)),
    "superbpe": Family((_NUMBER, "(?=(?:[0-9]{3})+(?![0-9]))")),
    "gemma4 granite-embed-multi-311m": Family((r"\n+",), byte_level=False, always_adds_bos=True),
    "sarvam-moe": Family((r"\n+",), byte_level=False),
}
FAMILIES = {name: family for names, family in _FAMILIES.items() for name in names.split()}


def family_named(name: str) -> Family:
    """The family of a name. A pattern cannot be told from a vocabulary, so none is guessed."""
    if name not in FAMILIES:
        raise FormatError(
            f"the pre-tokenizer {name!r:.80} (tokenizer.ggml.pre) is not supported;"
            " load the tokenizer.json that is published with the model"
        )
    return FAMILIES[name]
