from tokenry.engine.buffer cimport Buffer, push, room
from tokenry.engine.native cimport i32, isize, u8, u32

cdef enum:
    TEXT = -1  # the token of a piece that has none yet

cdef enum:  # what a call's gate says of an id
    ORDINARY = 0
    ALLOWED = 1
    BARRED = 2

cdef enum:  # the first word of a Record
    ID_BITS = 0xFFFFFF
    NO_TOKEN = 0xFFFFFF
    OPENS_WORD = 1 << 24
    ENDS_SNIPPET = 1 << 25  # `end` is the snippet's length
    IS_FIXED = 1 << 26  # the token is the template's

cdef struct Record:  # a token with its span in its snippet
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
    i32 token
    u32 snippet
    u8 at_start  # of a segment
    u8 peeks  # it ends at a cut inside an indentation

cdef struct Snippet:
    u32 length  # in characters
    u32 start  # of its words in the output
    u32 words
    bint tainted  # its output depends on the call's options

ctypedef Piece* Pieces
ctypedef Span* Spans
ctypedef Snippet* Snippets


cdef class Work:
    cdef Buffer snippets, chars, spans, pieces, next_chars, next_spans, next_pieces, output
    cdef Buffer matches, visits, spelled, jobs, active, symbols, keys, lattice
    cdef object stopped  # a list, which another thread fills to stop the work; or None
    cdef isize effort  # since the last look at that, and at signals
    cdef isize visits_start
    cdef u32 trimmed  # the character that spans leave out at their ends, or 0
    cdef bint keeps_prefix  # but for a single one that starts the document
    cdef const u8* gate
    cdef bint skip_unknown, aligned, tracks, has_first
    cdef void clear(self) noexcept nogil
    cdef int add(self, const u8* text, isize size, bint first) except -1 nogil
    cdef int add_bytes(self, bytes text, bint first) except -1
    cdef int track(self) except -1 nogil
    cdef int keep(self, isize start, isize end) except -1 nogil
    cdef int put_all(self, const u32* chars, isize count, isize source) except -1 nogil
    cdef void set_span(self, Record* record, isize start, isize end) noexcept nogil
    cdef str text(self, isize start, isize end)
    cdef int heed(self) except -1 with gil


cdef inline int pulse(Work work, isize effort) except -1 nogil:
    # A loop that can run long reports its turns, so that Ctrl-C can stop it.
    work.effort += effort
    return work.heed() if work.effort > 1 << 20 else 0


cdef inline int put(Work work, u32 c, isize source) except -1 nogil:
    # Writes a character that comes from the one at `source`.
    (<u32*>push(work.next_chars))[0] = c
    if work.tracks:
        (<Span*>push(work.next_spans))[0] = (<Span*>work.spans.data)[source]
    return 0


cdef inline int add_piece(Work work, Piece* whole, isize start, isize end) except -1 nogil:
    # Writes a part of a piece, unless it is empty.
    cdef Piece* part = <Piece*>room(work.next_pieces, 1)
    part[0] = whole[0]
    part.start, part.end = start, end
    part.at_start |= start != whole.start
    part.peeks &= end == whole.end
    work.next_pieces.length += start < end
    return 0


cdef inline void taint(Work work, Piece* piece) noexcept nogil:
    (<Snippet*>work.snippets.data)[piece.snippet].tainted = True


cdef inline bint admits(Work work, Piece* piece, u32 id) noexcept nogil:
    # Whether this call lets text become this id.
    if work.gate[id] == ORDINARY:
        return True
    taint(work, piece)
    return work.gate[id] == ALLOWED


cdef inline int emit(Work work, u32 id, isize start, isize end) except -1 nogil:
    # Outputs a token that covers these characters.
    cdef Record* record = <Record*>room(work.output, 3)
    record.head = id
    if work.aligned:
        work.set_span(record, start, end)
    work.output.length += 3 if work.aligned else 1
    return 0
