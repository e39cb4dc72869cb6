"""Reads a vocab.json and its merges.txt, and gives them GPT-2's, RoBERTa's or CLIP's pipeline."""

import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tokenry.errors import FileError, FormatError
from tokenry.formats.finding.files import Finder, naming, read_content
from tokenry.formats.interface import TokenizerFile
from tokenry.formats.other_files import describe_vocabulary
from tokenry.formats.settings import families
from tokenry.formats.settings.applying import with_settings
from tokenry.formats.settings.config import USUAL_SPECIAL_TOKENS
from tokenry.formats.settings.reading import ModelSettings, as_token
from tokenry.formats.vocabulary.json_merges import read_merges
from tokenry.formats.vocabulary.json_tokens import JsonVocabulary
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.native.merges import MergeList
from tokenry.spec import AddedToken, Pattern, Spec, Template, decoders, normalizers, splitters
from tokenry.spec.base import require
from tokenry.spec.models import BPE
from tokenry.spec.template import Fixed, Text, Trim

_END_OF_WORD = "</w>"
_CLIP_ENDS = ("<|startoftext|>", "<|endoftext|>")
_CLIP_PATTERN = (
    r"<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
)
# What GPT-2's split rules out of a merged token: a character that spells no byte, punctuation
# before a letter or a line feed, and a space after a letter.
_NOT_GPT2 = rf"[^\n{re.escape(BYTE_ALPHABET)}]|[!-&(-/:-@\[-`{{-~][A-Za-zĊ]|[a-z]Ġ"
_ADVICE = "load the model's tokenizer.json, which transformers can save"


def load(file: TokenizerFile) -> Spec:
    """The spec of a vocab.json and the merges beside it, with their settings applied."""
    return with_settings(_read(file.data, file.path, file.find, file.settings), file.settings)


def _read(data: bytes, path: Path, find: Finder, settings: ModelSettings) -> Spec:
    vocab = JsonVocabulary(msgspec.json.decode(data, type=msgspec.Raw))
    tokens, ids = vocab.tokens, vocab.ids
    is_clip = f"{_END_OF_WORD}\n" in "\n".join([*ids, ""])
    if not is_clip and "Ġ" not in ids:
        raise FormatError(f"it is {describe_vocabulary(ids)}")
    merges_path = _find_merges(path, find)
    with naming(merges_path):
        model = BPE(tokens, merges=read_merges(_as_list(merges_path), vocab, prefix=""))
        made = {*MergeList(model.merges).joined}
        _require_all_merges(ids, made, settings)
    # The usual names are taken for special tokens only if the model's class names none itself.
    usual = () if settings.family.roles else USUAL_SPECIAL_TOKENS
    special = sorted((ids[t], t) for t in usual if t in ids and ids[t] not in made)
    spec = Spec(model, added=tuple(AddedToken(id, token, special=True) for id, token in special))
    if is_clip:
        return _as_clip(spec, ids, settings)
    return _as_gpt2(spec, ids, [str(tokens[id]) for id in made], settings)


def _find_merges(vocab: Path, find: Finder) -> Path:
    """The merges beside a vocabulary: `x-merges.txt` for `x-vocab.json`, or the usual file."""
    own_name = re.sub(r"(?i)vocab(.*)\.json\Z", r"merges\1.txt", vocab.name)
    for name in (own_name, "merges.txt", "vocab.bpe"):
        if name != vocab.name and (path := find(name)):
            return path
    raise FileError(f"{str(vocab)!r} is half a tokenizer; put its merges.txt beside it")


def _as_list(path: Path) -> msgspec.Raw:
    """The lines of merges.txt, as a tokenizer.json would list them."""
    lines = [raw.strip().decode() for raw in read_content(path).splitlines()]
    merges = [line for line in lines if line and not line.startswith("#version")]
    for line in merges:
        if line.count(" ") != 1:
            raise FormatError(
                f"line {lines.index(line) + 1}, {line[:60]!r}, is not two tokens and a space"
            )
    return msgspec.Raw(msgspec.json.encode(merges))


def _require_all_merges(ids: dict[str, int], made: set[int], settings: ModelSettings) -> None:
    """Refuse merges that leave over 1% of the tokens unmade. Real vocabularies have only a few."""
    listed = {*settings.listed_tokens.values()}
    unmade = [
        token
        for token, id in ids.items()
        if id not in made
        and token not in listed
        and len(token.removesuffix(_END_OF_WORD)) > 1
        and not re.fullmatch(r"<.+>|\[.+\]| +", token)
    ]
    if len(unmade) > len(ids) // 100:
        raise FormatError(
            f"no merge makes {min(unmade, key=ids.__getitem__)!r:.200}, one of {len(unmade)} such "
            "tokens; the merges are cut short, or belong to another vocabulary"
        )


def _as_gpt2(spec: Spec, ids: dict[str, int], merged: list[str], settings: ModelSettings) -> Spec:
    settings.require_class(families.GPT2 | families.ROBERTA, "GPT-2's")
    if re.search(_NOT_GPT2, "\n".join(merged)):
        stray = next(token for token in merged if re.search(_NOT_GPT2, token))
        raise FormatError(f"GPT-2's pipeline cannot make the token {stray!r}; {_ADVICE}")
    prefix_space = bool(settings.add_prefix_space)
    template = Template()
    if settings.named_class in families.ROBERTA:
        cls = as_token(settings.roles.get("cls_token") or "<s>").content
        sep = as_token(settings.roles.get("sep_token") or "</s>").content
        trims = () if settings.trim_offsets is False else (Trim(prefix_space),)
        template = replace(_roberta_template(ids, cls, sep), trims=trims)
    return replace(
        spec,
        splitters=(splitters.ByteLevel(add_prefix_space=prefix_space),),
        template=template,
        decoders=(decoders.ByteLevel(),),
    )


def _as_clip(spec: Spec, ids: dict[str, int], settings: ModelSettings) -> Spec:
    settings.require_class(families.CLIP, "CLIP's")
    require(
        ids.keys() >= {*_CLIP_ENDS, *BYTE_ALPHABET},
        f"its tokens end in {_END_OF_WORD}, but it is not CLIP's byte-level vocabulary; {_ADVICE}",
    )
    return replace(
        spec,
        model=replace(spec.model, suffix=_END_OF_WORD, unk_id=ids[_CLIP_ENDS[1]]),
        normalizers=(
            normalizers.Unicode("NFC"),
            normalizers.Replace(Pattern(r"\s+"), " "),
            normalizers.Lowercase(),
        ),
        splitters=(
            splitters.Split(Pattern(_CLIP_PATTERN), "Removed", invert=True),
            splitters.ByteLevel(),
        ),
        template=_roberta_template(ids, *_CLIP_ENDS),
        decoders=(
            decoders.ByteLevel(),
            decoders.Replace(Pattern(_END_OF_WORD, "literal"), " "),
            decoders.Strip(" ", stop=1),
        ),
    )


def _roberta_template(ids: dict[str, int], cls: str, sep: str) -> Template:
    require(cls in ids and sep in ids, f"the template needs the tokens {cls!r} and {sep!r}")
    end = Fixed(ids[sep])
    single = (Fixed(ids[cls]), Text(0), end)
    return Template(single, (*single, end, Text(1), end))
