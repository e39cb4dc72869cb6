"""Makes the blank: the tokenizer before training.

It has all its stages, and a model that holds only the tokens which are given in advance.
"""

from msgspec.structs import replace

from tokenry.errors import ArgumentError, Option
from tokenry.formats.settings.config import configure
from tokenry.formats.settings.reading import ModelSettings
from tokenry.native.alphabet import BYTE_ALPHABET
from tokenry.spec import AddedToken, Spec, decoders, models, normalizers
from tokenry.spec.models import BYTE_TOKENS
from tokenry.training import stages
from tokenry.training.interface import Algorithm
from tokenry.training.settings import Settings


def decide(settings: Settings, algorithm: Algorithm) -> Settings:
    """The settings, with the algorithm's choice for each of the main ones that was left open."""
    split = settings.split or ("whitespace" if settings.end_of_word else algorithm.split)
    byte_level = settings.byte_level
    if byte_level is None:
        needs_characters = settings.byte_fallback or settings.max_alphabet or settings.end_of_word
        byte_level = "byte_level" in algorithm.options
        byte_level &= not needs_characters and split != "sentencepiece"
    if byte_level and (settings.byte_fallback or settings.max_alphabet):
        raise ArgumentError(
            Option("byte_fallback"),
            " and ",
            Option("max_alphabet"),
            " are for a model over characters",
        )
    byte_fallback = settings.byte_fallback
    if byte_fallback is None:
        # If only the split made a byte-level algorithm work over characters, byte fallback keeps it
        # able to spell any text.
        forced = split == "sentencepiece" and settings.byte_level is None
        wanted = algorithm.byte_fallback or (forced and "byte_level" in algorithm.options)
        byte_fallback = wanted and not byte_level
    unk_token = settings.unk_token
    if unk_token is None and not byte_level:
        usual = (t for t in settings.special_tokens if t.lower().strip("<|[]>") == "unk")
        unk_token = next(usual, algorithm.unk_token)
    return replace(
        settings,
        split=split,
        byte_level=byte_level,
        byte_fallback=byte_fallback,
        unk_token=unk_token,
    )


def new_blank(settings: Settings, algorithm: Algorithm) -> Spec:
    """The blank for some settings that `decide` has completed."""
    unk = [settings.unk_token] if settings.unk_token else []
    special = [*settings.special_tokens, *unk, *stages.template_tokens(settings)]
    added = [AddedToken(id, text, special=True) for id, text in enumerate(dict.fromkeys(special))]
    split = algorithm.final_split or settings.split or algorithm.split
    # As in SentencePiece, a text that starts with a space gets a mark too, so that it comes back.
    mark = [normalizers.Prepend("▁")] * (split == "sentencepiece")
    spec = Spec(
        given_tokens(added, settings),
        tuple(added),
        (*stages.make_normalizers(settings.normalize), *mark),
        stages.make_splitters(split, bool(settings.byte_level)),
        stages.make_template(settings, {token.content: token.id for token in added}),
        (decoders.WordPiece(settings.prefix),)
        if "prefix" in algorithm.options
        else stages.make_decoders(settings),
    )
    return with_roles(spec, settings)


def given_tokens(added: list[AddedToken], settings: Settings) -> models.WordLevel:
    """A model of the added tokens, followed by the tokens for byte fallback if that is on."""
    tokens = [token.content for token in added]
    for token in added:
        if token.special and settings.byte_level and token.content in set(BYTE_ALPHABET):
            raise ArgumentError(
                f"the special token {token.content!r} is how the vocabulary spells a byte;"
                " choose a longer one"
            )
    tokens = list(dict.fromkeys([*tokens, *BYTE_TOKENS * bool(settings.byte_fallback)]))
    unk_id = tokens.index(settings.unk_token) if settings.unk_token else None
    return models.WordLevel(tuple(tokens), unk_id)


def with_roles(spec: Spec, settings: Settings) -> Spec:
    """Give the special tokens their customary roles, as loading the saved file would."""
    config = configure(spec, ModelSettings()).config
    unk = {"unk_token": settings.unk_token} if settings.unk_token else {}
    return replace(spec, config=replace(config, roles=config.roles | unk))
