"""Reads a vocab.txt. Each line is a WordPiece token, whose id is the line's number from 0."""

import re
from itertools import count

from msgspec import UNSET

from tokenry.errors import ArgumentError, FormatError, Option
from tokenry.formats.interface import TokenizerFile
from tokenry.formats.other_files import describe_text
from tokenry.formats.settings import families
from tokenry.formats.settings.applying import with_settings
from tokenry.formats.settings.reading import ModelSettings, as_token
from tokenry.spec import AddedToken, Spec, Template, decoders, normalizers, splitters
from tokenry.spec.base import require, require_vocab_size
from tokenry.spec.models import WordPiece, tokens_by_id
from tokenry.spec.template import Fixed, Text

# Unicode's White_Space, which the reference trims from the end of each line.
_SPACES = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
_ROLES = {
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "pad_token": "[PAD]",
    "mask_token": "[MASK]",
}


def load(file: TokenizerFile) -> Spec:
    """The spec of a vocab.txt: BERT's pipeline, as the settings and the options adjust it."""
    return with_settings(_read(file.data, file.settings, file.options.lowercase), file.settings)


def _read(data: bytes, settings: ModelSettings, lowercase: bool | None) -> Spec:
    line_end = "\n" if b"\n" in data else "\r"  # a lone CR ends lines only if nothing else does
    text = data.rstrip().decode()
    require_vocab_size(text.count(line_end) + 1)
    lines = text.split(line_end)
    if any(space in text for space in _SPACES if space != line_end):
        lines = [line.rstrip(_SPACES) for line in lines]
    ids = dict(zip(lines, count()))  # a repeated token takes its last line
    names = {r: as_token(settings.roles.get(r) or usual).content for r, usual in _ROLES.items()}
    special = {role: ids[name] for role, name in names.items() if name in ids}
    if "unk_token" not in special:
        kind = describe_text(data) or (
            "text, but not JSON or a rank file, and lacks the line "
            f"{names['unk_token']!r} of a vocab.txt"
        )
        raise FormatError(f"not a tokenizer: it looks like {kind}")
    require(lines[0], "the first line is blank, which would shift every id; remove it")
    settings.require_class(families.BERT, "BERT's")
    require(settings.do_basic_tokenize is not False, "do_basic_tokenize=false is not supported")
    if lowercase is None:
        lowercase = settings.do_lower_case
    return Spec(
        model=WordPiece(
            tuple(lines) if len(ids) == len(lines) else tokens_by_id(ids), special["unk_token"]
        ),
        added=tuple(AddedToken(id, lines[id], special=True) for id in sorted({*special.values()})),
        normalizers=(
            normalizers.Bert(
                handle_chinese_chars=settings.tokenize_chinese_chars is not False,
                strip_accents=None if settings.strip_accents is UNSET else settings.strip_accents,
                lowercase=_is_uncased(ids) if lowercase is None else lowercase,
            ),
        ),
        splitters=(splitters.Bert(),),
        template=_template(special.get("cls_token"), special.get("sep_token")),
        decoders=(decoders.WordPiece(),),
    )


def _is_uncased(ids: dict[str, int]) -> bool:
    """Whether the model lowercases text. Its vocabulary then has no capitals or accents."""
    if any(letter in ids for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
        return False
    words = re.sub(r"\n(\[.+\]|<.+>)(?=\n)", "", "\n".join(["", *ids, ""]))
    if re.search("[a-z]", words) and not re.search("[A-Zà-åç-ïñ-öù-ý]", words):
        return True
    raise ArgumentError(
        "the vocabulary does not show whether its model lowercases text and strips accents; pass ",
        Option("lowercase", True),
        " or ",
        Option("lowercase", False),
        ", or put the model's tokenizer_config.json beside it",
    )


def _template(cls: int | None, sep: int | None) -> Template:
    if cls is None or sep is None:
        return Template()
    single = (Fixed(cls), Text(0), Fixed(sep))
    return Template(single, (*single, Text(1, type_id=1), Fixed(sep, type_id=1)))
