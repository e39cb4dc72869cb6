"""Reads a JSON list of merges into their packed form. The plain version is:

    pack_pairs(vocab.ids, json.loads(raw))

Half a million merges as Python objects would take longer than the rest of loading, and 150 MB. So:

- The text is scanned in place. The two tokens of `["a", "b"]` or `"a b"` are copied end to end,
  which spells the token that they make. A `Packer` looks up all three without making a `str`.
- An entry that is unusual goes to the JSON decoder by itself: one with an escape such as `\\u00e9`,
  one longer than _LONGEST bytes, or one that is not a pair.
- If a token turns out to be missing, the list is read again in the plain way, to name the merge.

The scan relies on the text being well-formed JSON, which the decoder has checked.
"""

import cython
import msgspec
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.tokenry.spec.packer import Packer

from tokenry.errors import FormatError
from tokenry.formats.vocabulary.json_tokens import JsonVocabulary
from tokenry.spec.merges import pack_pairs

_LONGEST = cython.declare(cython.Py_ssize_t, 1024)  # the bytes of a merge that is read in place
_ENTRY = msgspec.json.Decoder(str | tuple[str, str])


def read_merges(raw: msgspec.Raw, vocab: JsonVocabulary, prefix: str) -> bytes:
    """The packed merges of a JSON list. This uses up the vocabulary's packer.

    `prefix` marks a token that continues a word. With one, every entry is read in the plain way.
    """
    text = memoryview(raw)
    if text[0] != ord("["):
        raise FormatError("`merges` must be a list")
    return _pack(text, vocab, prefix, in_place=not prefix)


def _pack(text: memoryview, vocab: JsonVocabulary, prefix: str, in_place: cython.bint) -> bytes:
    packer: Packer = vocab.packer if in_place else vocab.new_packer()
    reader: _MergeReader = _MergeReader(text)
    rank: cython.int = 0
    start: cython.Py_ssize_t = 1
    while start < reader.length:
        end: cython.Py_ssize_t = reader.read(start)
        if in_place and reader.cut >= 0 and packer.select(reader.joined, reader.size):
            packer.propose(reader.cut, rank)
        else:
            packer.flush().extend(_decoded(bytes(text[start:end]).strip(), vocab, rank, prefix))
        rank += 1
        if rank % 4096 == 0:
            PyErr_CheckSignals()
        start = end + 1
    packed = bytes(packer.flush())
    return _pack(text, vocab, prefix, in_place=False) if packer.dropped else packed


def _decoded(entry: bytes, vocab: JsonVocabulary, rank: int, prefix: str) -> bytes:
    """One entry as a packed merge, read by the JSON decoder."""
    if not entry or entry.startswith(b'"#version'):  # an empty list; the header of merges.txt
        return b""
    try:
        return pack_pairs(vocab.ids, [_ENTRY.decode(entry)], rank, prefix)
    except msgspec.ValidationError:
        shown = entry[:200].decode(errors="replace")
        raise FormatError(f"merge {rank + 1}, {shown!r}, is not a pair of tokens") from None


@cython.final
@cython.cclass
class _MergeReader:
    """Reads one merge at a time. Its two tokens are `joined[:cut]` and `joined[cut:size]`.

    `cut` is -1 after an entry that has to go to the JSON decoder.
    """

    _text: cython.p_const_uchar  # the caller keeps it alive
    length: cython.Py_ssize_t
    _buffer: bytearray
    joined: cython.p_uchar
    size: cython.Py_ssize_t
    cut: cython.Py_ssize_t
    _halves: cython.Py_ssize_t  # the tokens of this entry so far
    _plain: cython.bint  # nothing unusual has been seen in this entry

    def __init__(self, text: memoryview) -> None:
        view: cython.pointer[cython.Py_buffer] = PyMemoryView_GET_BUFFER(text)
        self._text, self.length = cython.cast(cython.p_const_uchar, view.buf), view.len
        self._buffer = bytearray(_LONGEST)
        self.joined = self._buffer

    @cython.cfunc
    @cython.exceptval(check=False)
    def read(self, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Read `["a", "b"]` or `"a b"`, and return the place of the comma or bracket after it."""
        text: cython.p_const_uchar = self._text
        depth: cython.Py_ssize_t = 0
        self.size, self._halves, self._plain = 0, 0, True
        while at < self.length:
            byte: cython.uchar = text[at]
            if byte == ord('"'):
                at = self._string(at + 1, depth == 0)
            elif byte in b"[{":
                depth += 1
                self._plain &= depth == 1 and byte == ord("[")
            elif byte in b",]}":
                if depth == 0:
                    break
                depth -= byte != ord(",")
            elif byte > ord(" "):
                self._plain = False
            at += 1
        if not self._plain or self._halves != 2:
            self.cut = -1
        return at

    @cython.cfunc
    @cython.exceptval(check=False)
    def _string(self, at: cython.Py_ssize_t, spaced: cython.bint) -> cython.Py_ssize_t:
        """Append the string that starts at `at`, and give the place of its closing quote.

        If it is `spaced`, it holds both tokens with a space between them.
        """
        text: cython.p_const_uchar = self._text
        self._plain &= not (spaced and text[at] == ord("#"))  # perhaps "#version: 0.2"
        joined: cython.p_uchar = self.joined
        # The compiler would reload `self.size` after each write to `joined`, but not a local.
        size: cython.Py_ssize_t = self.size
        while at < self.length - 1 and text[at] != ord('"'):
            if text[at] == ord("\\"):
                at += 1
                self._plain &= text[at] in b'"\\/'
            if spaced and text[at] == ord(" "):
                self._end_half(size)
            elif size < _LONGEST:
                joined[size] = text[at]
                size += 1
            else:
                self._plain = False
            at += 1
        self._end_half(size)
        return at

    @cython.cfunc
    @cython.exceptval(check=False)
    def _end_half(self, size: cython.Py_ssize_t) -> cython.void:
        self.size = size
        self._halves += 1
        if self._halves == 1:
            self.cut = self.size
