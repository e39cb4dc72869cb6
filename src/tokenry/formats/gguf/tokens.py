"""The tokens of a GGUF file: which of them are added tokens, and which have roles.

The file gives each token a type. llama.cpp then corrects the types of some tokens, and lets some
strip spaces, going by their texts and the model's name. That decides ids, so it is done here too.
"""

from collections import Counter
from collections.abc import Mapping

from tokenry.errors import FormatError
from tokenry.formats.gguf.header import Header
from tokenry.formats.vocabulary.kinds import Kind
from tokenry.formats.vocabulary.lookup import ids_among
from tokenry.spec import AddedToken
from tokenry.spec.base import require

PREFIX = "tokenizer.ggml."  # of the keys that describe the tokenizer


# The word for each role in the keys, such as `tokenizer.ggml.padding_token_id`.
_ROLE_KEYS = {
    "bos": "bos",
    "eos": "eos",
    "unk": "unknown",
    "sep": "seperator",
    "pad": "padding",
    "mask": "mask",
}
# These are control tokens, whatever type the file gives them.
_ENDINGS = (
    "</s> <eos> <EOT> _<EOT> [EOT] [EOS] [e~[ <turn|> <end_of_turn> <end_of_utterance> <|end|> "
    "<|endoftext|> <|end_of_text|> <|eot_id|> <|eom_id|> <|im_end|> <|return|> <|call|> <|calls|> "
    "<|flush|> <|tool_response> <｜end▁of▁sentence｜>"
)
# So are these tokens for filling in code, unless one of the keys before them names an id.
_INFILLING = {
    "fim_pre prefix": "<|fim_prefix|> <fim-prefix> <fim_prefix> <｜fim▁begin｜> <PRE> ▁<PRE> "
    "<|code_prefix|> <|prefix|>",
    "fim_suf suffix": "<|fim_suffix|> <fim-suffix> <fim_suffix> <｜fim▁hole｜> <SUF> ▁<SUF> "
    "<|code_suffix|> <|suffix|>",
    "fim_mid middle": "<|fim_middle|> <fim-middle> <fim_middle> <｜fim▁end｜> <MID> ▁<MID> "
    "<|code_middle|> <|middle|>",
    "fim_pad": "<|fim_pad|> <fim-pad> <fim_pad> <PAD> [PAD]",
    "fim_rep": "<|fim_repo|> <|repo_name|> <fim-repo> <REPO> <reponame>",
    "fim_sep": "<|file_sep|>",
}
# These parts of a chat are found in text, whatever type the file gives them.
_HARMONY = ("<|start|>", "<|channel|>", "<|constrain|>", "<|message|>")


class Vocabulary:
    """A file's tokens. Nearly all are NORMAL, so `kinds` has only the others, by id."""

    def __init__(self, header: Header) -> None:
        self._header = header
        tokens = header.tokens(f"{PREFIX}tokens")
        require(tokens, f"{PREFIX}tokens is empty")
        if not all(tokens):
            tokens = [token or f"[EMPTY_{id}]" for id, token in enumerate(tokens)]
        if len(set(tokens)) < len(tokens):
            repeated = Counter(tokens).most_common(1)[0][0]
            raise FormatError(f"the token {repeated!r:.200} is listed twice")
        self.tokens = tuple(tokens)
        normal = Kind.NORMAL.value
        types = self._for_each_token("token_type", "i") or ()
        self.kinds = {id: kind for id, kind in enumerate(types) if kind != normal}

    def scores(self) -> list[float]:
        """The score of each token, which is 0 if the file has none."""
        return [*map(float, self._for_each_token("scores", "fi") or [0] * len(self.tokens))]

    def _for_each_token(self, name: str, letters: str) -> list[int] | None:
        if (numbers := self._header.numbers(PREFIX + name, letters)) is None:
            return None
        size = len(self.tokens)
        require(len(numbers) >= size, f"{PREFIX}{name} has {len(numbers)} items for {size} tokens")
        return numbers[:size].tolist()

    def role_ids(self, defaults: Mapping[str, int]) -> dict[str, int]:
        """The id of each role, such as "bos". One that is past the vocabulary does not count."""
        ids = {role: id for role, id in defaults.items() if id < len(self.tokens)}
        return ids | self.stated_ids()

    def stated_ids(self) -> dict[str, int]:
        """The id of each role that the file names."""
        ids = {role: self._stated_id(key) for role, key in _ROLE_KEYS.items()}
        return {role: id for role, id in ids.items() if id is not None}

    def _stated_id(self, word: str) -> int | None:
        id = self._header.get(f"{PREFIX}{word}_token_id", int)
        return id if id is not None and 0 <= id < len(self.tokens) else None

    def added(self) -> tuple[AddedToken, ...]:
        """The tokens that are found in text before the model runs, in order of id."""
        is_special = self._matched()
        left, strips_right = self._stripping()
        tokens = []
        for id in sorted(is_special):
            text = self.tokens[id]
            rstrip = strips_right and text not in ("<unk>", "<s>", "<|endoftext|>")
            tokens.append(AddedToken(id, text, is_special[id], lstrip=text == left, rstrip=rstrip))
        return tuple(tokens)

    def _matched(self) -> dict[int, bool]:
        """For the id of each added token, whether it is special."""
        matched = Kind.UNKNOWN, Kind.CONTROL, Kind.USER_DEFINED
        is_special = {
            id: kind != Kind.USER_DEFINED for id, kind in self.kinds.items() if kind in matched
        }
        controls = _ENDINGS.split()
        for keys, texts in _INFILLING.items():
            if all(self._stated_id(key) is None for key in keys.split()):
                controls += texts.split()
        found = ids_among({*controls, *_HARMONY}, self.tokens)
        for text, id in found.items():
            is_special[id] = text not in _HARMONY or is_special.get(id, False)
        if "<|tool_response>" in found and "</s>" in found:  # in Gemma 4 it is HTML's tag
            del is_special[found["</s>"]]
        return is_special

    def _stripping(self) -> tuple[str | None, bool]:
        """The token that strips spaces on its left, and whether most strip those on their right."""
        name, architecture, pre = (
            self._header.get(key, str) or ""
            for key in ("general.name", "general.architecture", f"{PREFIX}pre")
        )
        is_jina = any(f"jina-v2-{kind}" in pre for kind in ("de", "es", "code"))
        if is_jina or architecture in ("nomic-bert-moe", "jina-bert-v3"):
            return "<mask>", False
        if "phi-3" in name.lower() or "phi3" in name.lower():
            return None, True
        return "[MASK]" if "modern-bert" in name.lower() else None, False
