from tokenry.native.byte_merging cimport ByteMerger
from tokenry.native.utf8 cimport decode_utf8
from tokenry.native.interrupts cimport Interrupts
from tokenry.native.merging cimport ALLOWED, ORDINARY, Merger
from tokenry.native.matcher cimport Match, Matcher, Search
from tokenry.native.buffer cimport Buffer, push, room
from tokenry.native.types cimport i32, isize, u8, u32

cdef enum:
    TEXT = -1  # the token of a piece that has none yet

cdef enum:  # the head of a Record: an id in the low 24 bits, and flags above them
    ID_BITS = 0xFFFFFF
    NO_TOKEN = 0xFFFFFF  # the record is there only for its flags
    OPENS_WORD = 1 << 24
    ENDS_SNIPPET = 1 << 25  # `end` is the snippet's length
    IS_FIXED = 1 << 26  # the token is the template's

cdef struct Record:  # a token with its span in its snippet, as three values of the output
    u32 head
    u32 start
    u32 end

cdef struct Span:  # where in its snippet a character comes from
    u32 start
    u32 end
    bint origin  # the reference aligns it with the start of the document

cdef struct Piece:
    u32 start
    u32 end
    i32 token  # its id if that is known already, or TEXT
    u32 snippet
    u8 at_start  # it starts a segment
    u8 blank_follows  # it ends at a cut inside an indentation

cdef struct Snippet:
    u32 length  # in characters
    u32 start  # of its values in the output
    u32 count  # of those values
    bint uses_options  # its output depends on the call's options

ctypedef Piece* Pieces
ctypedef Span* Spans
ctypedef Snippet* Snippets


cdef class Workspace(Interrupts):
    cdef Buffer snippets, chars, spans, pieces, next_chars, next_spans, next_pieces, output
    cdef Search search  # this and the next five are scratch space
    cdef Merger merger
    cdef ByteMerger byte_merger
    cdef Buffer utf8, lattice, heap
    cdef isize next_row, next_short_row  # of the two mergers, for BPE to output
    cdef u32 trimmed  # the character that spans leave out at their ends, or 0
    cdef bint keeps_prefix  # but for a single one that starts the document
    cdef const u8* permissions  # by id: ORDINARY, ALLOWED or BARRED
    cdef bint skip_unknown
    cdef bint aligned  # the output is Records, not ids
    cdef bint tracks  # `spans` is kept
    cdef bint has_first  # a snippet starts its document
    cdef void clear(self) noexcept nogil
    cdef int add_bytes(self, bytes text, bint first) except -1
    cdef int track(self) except -1 nogil
    cdef int keep(self, isize start, isize end) except -1 nogil
    cdef int put_all(self, const u32* chars, isize count, isize source) except -1 nogil
    cdef void set_span(self, Record* record, isize start, isize end) noexcept nogil
    cdef str text(self, isize start, isize end)


cdef inline int add_snippet(Workspace work, const u8* text, isize size, bint first, bint blank_follows) except -1 nogil:
    # Adds a snippet, given as UTF-8 in a Buffer, as one piece. The `first` one starts its document.
    cdef isize start = work.chars.length
    cdef isize count = decode_utf8(text, size, <u32*>room(work.chars, size))
    work.chars.length += count
    (<Piece*>push(work.pieces))[0] = Piece(start, start + count, TEXT, work.snippets.length, first, blank_follows)
    (<Snippet*>push(work.snippets))[0] = Snippet(count, 0, 0, False)
    work.has_first |= first
    return 0


cdef inline Match* find_matches(Workspace work, Matcher matcher, Piece* piece, bint blank) except NULL nogil:
    return matcher.find(work.search, <u32*>work.chars.data, piece.start, piece.end, blank)


cdef inline int put(Workspace work, u32 c, isize source) except -1 nogil:
    # Writes a character that comes from the one at `source`.
    (<u32*>push(work.next_chars))[0] = c
    if work.tracks:
        (<Span*>push(work.next_spans))[0] = (<Span*>work.spans.data)[source]
    return 0


cdef inline int add_piece(Workspace work, Piece* whole, isize start, isize end) except -1 nogil:
    # Writes a part of a piece, unless it is empty.
    cdef Piece* part = <Piece*>room(work.next_pieces, 1)
    part[0] = whole[0]
    part.start, part.end = start, end
    part.at_start |= start != whole.start
    part.blank_follows &= end == whole.end
    work.next_pieces.length += start < end
    return 0


cdef inline void note_options_used(Workspace work, Piece* piece) noexcept nogil:
    # The piece's output holds only under this call's options, so it is cached only while they last.
    (<Snippet*>work.snippets.data)[piece.snippet].uses_options = True


cdef inline bint admits(Workspace work, Piece* piece, u32 id) noexcept nogil:
    # Whether this call lets text become this id.
    if work.permissions[id] == ORDINARY:
        return True
    note_options_used(work, piece)
    return work.permissions[id] == ALLOWED


cdef inline int emit(Workspace work, u32 id, isize start, isize end) except -1 nogil:
    # Outputs a token that covers these characters.
    cdef Record* record = <Record*>room(work.output, 3)
    record.head = id
    if work.aligned:
        work.set_span(record, start, end)
    work.output.length += 3 if work.aligned else 1
    return 0
