"""The options that a processor stores and a call may override."""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from tokenry.errors import ArgumentError, ArgumentTypeError, Option


class ProcessorOptions(Struct, frozen=True):
    """sentencepiece's options for encoding, in the order in which its calls take them."""

    add_bos: bool = False
    add_eos: bool = False
    reverse: bool = False
    emit_unk_piece: bool = False
    enable_sampling: bool = False
    nbest_size: int = -1
    alpha: float = 0.1
    num_threads: int = -1
    thread_pool: object = None
    return_type: object = int
    out_type: object = None
    return_bytes: bool | None = None
    chunk_len: int | None = None

    def overridden(self, values: tuple[Any, ...], named: dict[str, Any]) -> Self:
        """These options with a call's positional and named arguments, except those of None."""
        if values:
            named = dict(zip(self.__struct_fields__, values, strict=False), **named)
        if not _NAMES.issuperset(named):
            stray = min(named.keys() - _NAMES)
            raise ArgumentTypeError(f"there is no option {stray!r}; check its spelling")
        given = {name: value for name, value in named.items() if value is not None}
        if "out_type" in given:
            if "return_type" in given:
                raise ArgumentError(
                    Option("out_type"),
                    " is another name for ",
                    Option("return_type"),
                    "; pass only one",
                )
            given["return_type"] = given.pop("out_type")
        return replace(self, **given)


_NAMES = frozenset(ProcessorOptions.__struct_fields__)
Options = ProcessorOptions  # the name in stored pickles of a processor
