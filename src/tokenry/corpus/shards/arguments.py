"""Checking the arguments of `shard`, and turning them into the options that a manifest stores."""

import os

from tokenry.corpus.chats import template_source
from tokenry.corpus.shards.layouts import SUFFIXES
from tokenry.corpus.shards.manifest import ChatOptions, Learn
from tokenry.errors import ArgumentError, ArgumentTypeError, Message, Option
from tokenry.tokenizer import Tokenizer


def check_arguments(tokenizer: object, format: str, shard_mb: float, validation: float) -> None:
    """Refuse a value of the wrong type, or one that is out of range."""
    if not isinstance(tokenizer, Tokenizer):
        raise ArgumentTypeError("the first argument is a Tokenizer; get one from tokenry.load")
    if format not in SUFFIXES:
        raise ArgumentError(Option("format"), f" is npy or megatron, not {format!r}")
    if not isinstance(shard_mb, (int, float)) or not 0.001 <= shard_mb <= 1e6:
        raise ArgumentError(Option("shard_mb"), f" is from 0.001 to a million MB, not {shard_mb!r}")
    if not isinstance(validation, (int, float)) or not 0 <= validation < 1:
        raise ArgumentError(
            Option("validation"), f" is a fraction below 1, such as 0.01, not {validation!r}"
        )


def start_and_end_ids(
    tokenizer: Tokenizer, bos: bool | str, eos: bool | str
) -> tuple[int | None, int | None]:
    """Return the ids to put before and after each document.

    If the tokenizer has no end token, a start token is enough to keep documents apart.
    """
    specials = ", ".join(map(repr, list(tokenizer.special_tokens)[:8]))
    hint: Message = (f"its special tokens include {specials}",)
    if not specials:
        example = Option("special_tokens", ["<|endoftext|>"])
        hint = "it has no special tokens, which training with ", example, " adds"

    def id_of(choice: bool | str, own: int | None) -> int | None:
        if choice is None or isinstance(choice, bool):
            return own if choice else None
        if choice in tokenizer.special_tokens:  # which spares unpacking the spec
            return tokenizer.special_tokens[choice]
        if added := [token.id for token in tokenizer.spec.added if token.content == choice]:
            return added[-1]
        try:  # one search is far quicker than making the dictionary behind `token_to_id`
            return tokenizer.spec.tokens().index(choice)
        except ValueError:
            raise ArgumentError(f"the tokenizer has no token {choice!r}; ", *hint) from None

    bos_id, eos_id = id_of(bos, tokenizer.bos_id), id_of(eos, tokenizer.eos_id)
    if bos and bos_id is None:
        raise ArgumentError(
            "the tokenizer has no known start token; name one with ",
            Option("bos", "TOKEN"),
            "; ",
            *hint,
        )
    if eos and eos_id is None and bos_id is None:
        choices = Option("eos", "TOKEN"), ", ", Option("bos", True), " or ", Option("eos", False)
        raise ArgumentError(
            "the tokenizer has no known end token to keep documents apart; choose ",
            *choices,
            "; ",
            *hint,
        )
    return bos_id, eos_id


def chat_options(
    chat: bool,
    template: str | os.PathLike[str] | None,
    learn: Learn,
    format: str,
    bos: bool | str,
    eos: bool | str,
) -> ChatOptions | None:
    """Return the options for chats, or None for texts. Refuse those that fit only the other."""
    if not chat:
        if template is not None or learn != "all":
            unused = Option("learn" if template is None else "chat_template")
            raise ArgumentError(unused, " is for chats; add ", Option("chat", True))
        return None
    if bos or isinstance(eos, str):
        unused = Option("bos", True) if bos is True else Option("bos" if bos else "eos")
        raise ArgumentError("a chat's template starts and ends it; leave out ", unused)
    if format != "npy":
        raise ArgumentError(
            "Megatron's reader knows no masks, and would learn every token of a chat; leave out ",
            Option("format", format),
        )
    return ChatOptions(template_source(template), learn)
