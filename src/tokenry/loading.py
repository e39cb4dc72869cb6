"""Gets a source's engine from the cache folder, and compiles it only if it is not there.

The folder has two kinds of entry. A spec's compiled tables are kept under the digest of that spec,
so copies of a tokenizer share them, and so do its pickles. A source and its options have a small
*shortcut*, which holds that digest and the facts that it follows from. While those hold, a load
parses nothing.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from xxhash import xxh3_128_hexdigest

from tokenry.caching import entries, facts
from tokenry.caching.folder import location
from tokenry.engine.engine import Compiled, Engine, pack_spec, unpack_spec
from tokenry.errors import FormatError
from tokenry.native.buffer import Buffer

if TYPE_CHECKING:
    from tokenry.spec import Spec


def load_engine(source: object, options: dict[str, Any]) -> Engine:
    """The engine of what `tokenry.load` was asked for."""
    if not isinstance(source, str | os.PathLike):
        return _object_engine(source, options)
    request = _request(source, options)
    digest, known = entries.read(request) or (None, [])
    if digest and facts.still_hold(known) and (engine := _cached_engine(digest)):
        return engine
    from tokenry.formats import load_spec

    with facts.recording() as learned:
        spec = load_spec(source, **options)
    try:
        if not location():
            return Engine(spec)
        packed = pack_spec(spec)
        digest = xxh3_128_hexdigest(packed)
        engine = _cached_engine(digest) or _compiled_engine(spec, digest, packed)
    except FormatError as error:  # a pattern or character map, which only the engine reads
        raise error.within(repr(os.fspath(source))) from None
    engine.spec = spec
    if facts.UNREPEATABLE not in learned:
        entries.write(request, (digest, learned), replace=True)
    return engine


def unpack_engine(packed: bytes) -> Engine:
    """The engine of a packed spec. It may have been trained on private text, so it is not kept."""
    return _cached_engine(xxh3_128_hexdigest(packed)) or Engine(unpack_spec(packed))


def kept_engine(data: bytes, read: Callable[[bytes], Spec]) -> Engine:
    """The engine of the spec that `read` makes of some data. It is kept under the data's digest."""
    digest = xxh3_128_hexdigest(data)
    if engine := _cached_engine(digest):
        return engine
    spec = read(data)
    return _compiled_engine(spec, digest, pack_spec(spec)) if location() else Engine(spec)


def _object_engine(source: object, options: dict[str, Any]) -> Engine:
    """The engine of another library's tokenizer. Like a pickle's, it is not kept."""
    from tokenry.formats.interface import LoadOptions
    from tokenry.formats.objects import spec_of_object

    spec = spec_of_object(source)
    LoadOptions(**options).allow_only((), "a tokenizer object")
    return Engine(spec)


def _request(source: object, options: dict[str, Any]) -> str:
    """The key of a shortcut. Only a `str` may name something remote, so a path object differs."""
    name = os.fspath(source) if isinstance(source, os.PathLike) else source
    if isinstance(name, str) and "\0" not in name:
        name = os.path.expanduser(name)
        if os.path.lexists(name):
            name = name, os.path.abspath(name)
    values = [dict(value) if isinstance(value, Mapping) else value for value in options.values()]
    return ascii((name, isinstance(source, str), values))


def _cached_engine(digest: str) -> Engine | None:
    compiled = entries.read(f"tables of {digest}")
    return Engine(compiled, partial(_cached_part, digest)) if compiled else None


def _compiled_engine(spec: Spec, digest: str, packed: bytes) -> Engine:
    engine = Engine(spec, partial(_cached_part, digest))
    entries.write(f"tables of {digest}", Compiled(engine.tables, Buffer.holding(packed)))
    return engine


def _cached_part(digest: str, name: str, make: Callable[[], Any]) -> Any:
    """A part of an engine that is compiled only when it is first used, such as the decoder."""
    return entries.kept(f"{name} of {digest}", make)
