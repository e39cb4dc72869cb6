"""Starting from an existing tokenizer: with its vocabulary, or with its pipeline alone."""

import math

from msgspec.structs import replace

from tokenry.errors import ArgumentError
from tokenry.formats.vocabulary.merge_order import strict_merges
from tokenry.native.merges import MergeList
from tokenry.spec import AddedToken, Pattern, Spec, models, normalizers, splitters
from tokenry.spec.merges import pack_pairs
from tokenry.training.blank import given_tokens
from tokenry.training.renumbering import renumbered, template_ids
from tokenry.training.settings import PIPELINE_OPTIONS, Settings

_ALGORITHMS = {
    models.BPE: "bpe",
    models.WordPiece: "wordpiece",
    models.Unigram: "unigram",
    models.Entropy: "entropy",
    models.WordLevel: "word",
}
_INHERITED = PIPELINE_OPTIONS | {
    "unk_token",
    "byte_level",
    "byte_fallback",
    "end_of_word",
    "prefix",
}
_WORDS = splitters.Split(Pattern("▁+"), "MergedWithNext")


def algorithm_of(spec: Spec) -> str:
    return _ALGORITHMS[type(spec.model)]


def inherit(spec: Spec, settings: Settings, algorithm: str) -> Settings:
    """The settings, with what the tokenizer has decided already."""
    for option in sorted(settings.changed() & _INHERITED):
        raise ArgumentError(f"{option} comes from the existing tokenizer; leave it out")
    model = spec.model
    spelling = (splitters.ByteLevel, normalizers.ByteLevel)
    byte_level = any(isinstance(step, spelling) for step in spec.normalizers + spec.splitters)
    marked = getattr(model, "prefix", "") or getattr(model, "suffix", "")
    unfit = ("wordpiece", "word", "char") if byte_level else ("wordpiece",)
    if algorithm == "superbpe" or (
        algorithm != algorithm_of(spec) and (marked or algorithm in unfit)
    ):
        raise ArgumentError(
            f"the pipeline of a {algorithm_of(spec)} tokenizer does not suit {algorithm};"
            " give the split and other options yourself"
        )
    return replace(
        settings,
        byte_level=byte_level,
        byte_fallback=getattr(model, "byte_fallback", False),
        unk_token=None if model.unk_id is None else model.tokens[model.unk_id],
        end_of_word=getattr(model, "suffix", "") or None,
        prefix=getattr(model, "prefix", "") or settings.prefix,
    )


def extensible(spec: Spec, settings: Settings) -> Spec:
    """The tokenizer with its added tokens in the model too, so that new ids follow them all."""
    if not isinstance(spec.model, models.BPE):
        raise ArgumentError(
            f"extend needs a BPE tokenizer, not {type(spec.model).__name__}; train a new one with"
            " like, or add tokens with with_tokens"
        )
    if settings.special_tokens:
        raise ArgumentError("extend adds no special tokens; add them afterwards with with_tokens")
    tokens = tuple(spec.tokens())
    if (settings.vocab_size or (math.inf if settings.merges else 0)) <= len(tokens):
        raise ArgumentError(
            f"extend needs a vocab_size above the tokenizer's {len(tokens)}, or a number of merges"
            " to add"
        )
    return replace(spec, model=replace(_untied(spec.model), tokens=tokens))


def _untied(model: models.BPE) -> models.BPE:
    """Tokens that tie in rank can be put in a strict order for saving only while they rank last."""
    merges = MergeList(model.merges)
    if len(set(merges.ranks)) >= len(set(merges.joined)):
        return model
    ids = {token: id for id, token in enumerate(model.tokens) if token is not None}
    return replace(model, merges=pack_pairs(ids, strict_merges(model)))


def emptied(spec: Spec, settings: Settings) -> Spec:
    """The pipeline, with the added tokens and those of the template numbered from 0."""
    tokens, fixed = spec.tokens(), template_ids(spec.template)
    added = {token.content: token for token in sorted(spec.added, key=lambda token: token.id)}
    for text in (*(tokens[id] for id in fixed), settings.unk_token, *settings.special_tokens):
        if text and text not in added:
            added[text] = AddedToken(0, text, special=True)
    ids = {text: id for id, text in enumerate(added)}
    kept = [replace(token, id=ids[text]) for text, token in added.items()]
    template = renumbered(spec.template, {id: ids[str(tokens[id])] for id in fixed})
    return replace(spec, model=given_tokens(kept, settings), added=tuple(kept), template=template)


def for_counting(spec: Spec) -> Spec:
    """SentencePiece encodes a text as one piece, but learns its tokens within words."""
    if all(isinstance(step, splitters.Metaspace) for step in spec.splitters):
        return replace(spec, splitters=(*spec.splitters, _WORDS))
    return spec
