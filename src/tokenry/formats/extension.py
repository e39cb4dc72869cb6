"""Added tokens and a template from a model's settings, for the formats that store neither."""

from collections.abc import Iterable

from msgspec.structs import replace

from tokenry.errors import FormatError
from tokenry.formats import families
from tokenry.formats.config import configure
from tokenry.formats.settings import Settings, Token, as_token
from tokenry.spec import AddedToken, Spec
from tokenry.spec.base import require
from tokenry.spec.normalizers import SentencePiece
from tokenry.spec.template import Fixed, Text


def extend(spec: Spec, settings: Settings) -> Spec:
    """`spec` with the tokens that the settings add, make special, or put around a text."""
    if settings == Settings():
        return spec
    tokens = dict(enumerate(spec.tokens()))
    ids = {token: id for id, token in tokens.items() if token is not None}
    special = _special_tokens(settings)
    is_sentencepiece = any(isinstance(step, SentencePiece) for step in spec.normalizers)
    added = {token.id: token for token in spec.added}
    listed = {ids[text]: token for text, token in special.items() if text in ids}
    listed |= settings.added_tokens_decoder or _sentinels(settings, first_id=len(tokens))
    for id, token in listed.items():
        text = token.content
        if tokens.get(id) not in (None, text) or ids.setdefault(text, id) != id:
            raise FormatError(
                f"the configuration beside it gives {text!r} the id {id}, which does not agree "
                "with the vocabulary; load the model's tokenizer.json"
            )
        is_special = token.special or text in special or id in added
        normalized = not is_special if token.normalized is None else token.normalized
        if is_sentencepiece:  # whose normalizer would put a space before the token itself
            normalized = False
            if tokens.get(id) and not is_special:  # the model matches its own symbols
                continue
        added[id] = AddedToken(
            id, text, is_special, normalized, token.single_word, token.lstrip, token.rstrip
        )
    for text in special.keys() - ids.keys():
        raise FormatError(
            f"the configuration beside it names the special token {text!r}, which has no id; "
            "put the model's added_tokens.json there too"
        )
    spec = replace(spec, added=tuple(added[id] for id in sorted(added)))
    has_ends = spec.template.around() != ([], [])
    return spec if has_ends else _with_ends(spec, settings, ids)


def _special_tokens(settings: Settings) -> dict[str, Token]:
    extra = settings.extra_special_tokens or []
    named: Iterable[str | Token | None] = (
        *(settings.additional_special_tokens or []),
        *(extra.values() if isinstance(extra, dict) else extra),
        *settings.roles.values(),
    )
    return {token.content: token for token in map(as_token, filter(None, named)) if token.content}


def _sentinels(settings: Settings, first_id: int) -> dict[int, Token]:
    """T5's `<extra_id_N>`, which count down from the end of the vocabulary."""
    if settings.family not in families.T5:
        return {}
    numbers = reversed(range(100 if settings.extra_ids is None else settings.extra_ids))
    return {id: Token(f"<extra_id_{n}>", special=True) for id, n in enumerate(numbers, first_id)}


def _with_ends(spec: Spec, settings: Settings, ids: dict[str, int]) -> Spec:
    roles = configure(spec, settings).config.roles

    def end(role: str, wanted: bool | None, by_default: bool) -> list[int]:
        if not (by_default if wanted is None else wanted):
            return []
        require(role in roles, f"the configuration beside it adds a {role}, but names none")
        return [ids[roles[role]]]

    before = end("bos_token", settings.add_bos_token, settings.family in families.LLAMA)
    after = end("eos_token", settings.add_eos_token, settings.family in families.T5)
    single = (*map(Fixed, before), Text(0), *map(Fixed, after))
    second = (*(Fixed(id, 1) for id in before), Text(1, 1), *(Fixed(id, 1) for id in after))
    return replace(spec, template=replace(spec.template, single=single, pair=single + second))
