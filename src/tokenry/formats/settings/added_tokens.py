"""The tokens that a model's settings add to a tokenizer, or make special, as in transformers."""

import warnings
from collections.abc import Iterable

from msgspec.structs import astuple, replace

from tokenry.caching import facts
from tokenry.formats.settings import families
from tokenry.formats.settings.reading import STANDARD_ROLES, ModelSettings, StatedToken, as_token
from tokenry.formats.vocabulary.lookup import ids_among
from tokenry.spec import AddedToken, Spec, normalizers


def with_stated_tokens(spec: Spec, settings: ModelSettings, keep_ids: bool = False) -> Spec:
    """`spec` with the tokens that the settings list by id, then with those that they only name.

    A new token gets the next id. With `keep_ids`, it gets the listed one if that is free.
    """
    roles, extra = _role_tokens(spec, settings), _extra_tokens(settings)
    listed = _listed_changes(spec, settings, {token.content for token in (*roles, *extra)})
    tokens = _AddedTokens(spec, settings, [*listed.values(), *roles, *extra])
    tokens.take_placeholders(listed)
    for id, token in listed.items():
        tokens.put(token, id if keep_ids else None)
    _warn_of_other_ids(listed, tokens.ids)
    # A token that only the class assumes would get an id that the model has never seen.
    stated = {token.content for token in _tokens(settings.roles.values())}
    roles = [token for token in roles if token.content in stated or token.content in tokens.ids]
    tokens.put_named(roles, extra)
    if settings.class_name in families.QWEN:  # which adds them all again, without their flags
        for token in (*roles, *extra):
            tokens.put(StatedToken(token.content, special=True))
    return tokens.spec()


def _listed_changes(
    spec: Spec, settings: ModelSettings, special: set[str]
) -> dict[int, StatedToken]:
    """The tokens that the settings list by id and that the spec lacks or has with other flags.

    They are in the order of their ids. A token of added_tokens.json never changes an existing added
    token, and is special only if its text is in `special`.
    """
    # After its id, an added token has the same fields as a token of the settings.
    present = {token.id: astuple(token)[1:] for token in spec.added}
    texts = {token.content for token in spec.added}
    older = {
        id: StatedToken(text, text in special)
        for id, text in settings.older_tokens.items()
        if id not in present and text not in texts
    }
    return {
        id: token
        for id, token in sorted((older | settings.added_tokens_decoder).items())
        if token.content and present.get(id) != astuple(token)
    }


def _role_tokens(spec: Spec, settings: ModelSettings) -> list[StatedToken]:
    roles = dict.fromkeys(STANDARD_ROLES) | spec.config.roles | settings.family.roles
    return _tokens((roles | settings.roles).values())


def _extra_tokens(settings: ModelSettings) -> list[StatedToken]:
    count = settings.extra_ids if settings.class_name in families.T5 else 0
    return _tokens([*settings.extra_special_tokens, *map(sentinel, range(count or 0))])


def sentinel(number: int) -> str:
    """The token with which T5 marks the gap of this number in a text."""
    return f"<extra_id_{number}>"


def _tokens(given: Iterable[str | StatedToken | None]) -> list[StatedToken]:
    return [token for token in map(as_token, filter(None, given)) if token.content]


class _AddedTokens:
    """A spec's added tokens, while the settings change them.

    `ids` has the id of each added token, and of each `wanted` token that the model has already.
    """

    def __init__(self, spec: Spec, settings: ModelSettings, wanted: list[StatedToken]) -> None:
        self._spec = spec
        # A class that builds its own pipeline takes the added tokens from the settings alone.
        self._is_rebuilt = settings.class_name in families.FAMILIES
        self._matches_raw_text = _adds_space_to_tokens(spec, settings)
        self.added = {token.content: token for token in spec.added}
        others = {token.content for token in wanted} - self.added.keys()
        self.ids = ids_among(others, spec.model.tokens) if others else {}
        self.ids |= {token.content: token.id for token in spec.added}
        self._taken = {token.id for token in spec.added}
        self._next_id = max([len(spec.model.tokens), *(id + 1 for id in self._taken)])

    def take_placeholders(self, listed: dict[int, StatedToken]) -> None:
        """Give a new token the id that it is listed with, if a placeholder was added there."""
        listed_texts = {token.content for token in listed.values()}
        for old in self._spec.added if self._is_rebuilt else ():
            new = listed.get(old.id)
            is_replaced = new and new.content not in self.ids and old.content not in listed_texts
            if new and is_replaced and not self._spec.model.has(old.id):
                del self.added[old.content], self.ids[old.content]
                self.ids[new.content] = old.id

    def put(self, token: StatedToken, wanted_id: int | None = None) -> None:
        """Add a token, or give its flags to the one that is there."""
        text, old = token.content, self.added.get(token.content)
        id = self.ids[text] if text in self.ids else self._new_id(wanted_id)
        was_special = old is not None and old.special
        special = token.special or (was_special and not self._is_rebuilt)
        normalized = not token.special if token.normalized is None else token.normalized
        if self._matches_raw_text:
            normalized &= old is not None and old.normalized
        # Plain text never becomes a special token, so a special "!" could not be spelled at all.
        if len(text) == 1 and self._spec.model.has(id) and not was_special:
            special = False
        flags = token.single_word, token.lstrip, token.rstrip
        self.added[text], self.ids[text] = AddedToken(id, text, special, normalized, *flags), id

    def put_named(self, roles: list[StatedToken], extra: list[StatedToken]) -> None:
        """Add the tokens that the settings name without an id. Each becomes special.

        An added token that exists keeps its flags, except that a role makes it special.
        """
        earlier = self.added.copy()
        for token in roles:
            if old := earlier.get(token.content):
                token = StatedToken(*astuple(old)[1:])
            self.put(replace(token, special=True))
        for token in extra:
            if token.content not in earlier:
                self.put(replace(token, special=True))

    def _new_id(self, wanted: int | None) -> int:
        id = wanted
        if id is None or id in self._taken or self._spec.model.has(id):
            id = self._next_id
        self._taken.add(id)
        self._next_id = max(self._next_id, id + 1)
        return id

    def spec(self) -> Spec:
        """The spec with the tokens as they are now."""
        added = tuple(self.added.values())
        if added == self._spec.added:
            return self._spec
        return replace(self._spec, added=tuple(sorted(added, key=lambda token: token.id)))


def _adds_space_to_tokens(spec: Spec, settings: ModelSettings) -> bool:
    """Whether our normalizer would put a space before a token, where transformers' does not."""
    kinds = {type(step) for step in spec.normalizers}
    is_llama = settings.class_name in families.LLAMA
    return normalizers.SentencePiece in kinds or (is_llama and normalizers.Prepend in kinds)


def _warn_of_other_ids(listed: dict[int, StatedToken], ids: dict[str, int]) -> None:
    for id, token in listed.items():
        if ids[token.content] != id:
            facts.note_unrepeatable()
            warnings.warn(
                f"the model's settings list {token.content!r:.80} with the id {id}, which does not "
                f"fit the vocabulary; as in transformers, it has the id {ids[token.content]}",
                stacklevel=2,
            )
            return
