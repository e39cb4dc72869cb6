from tokenry.native.types cimport isize, u32, u64
from tokenry.native.trie cimport Trie
from tokenry.text.boundaries.characters cimport QUOTE, UPPER, Text, code_at, kind_at
from tokenry.text.boundaries.lexicon cimport LexiconTable
from tokenry.text.boundaries.gaps cimport Gap

cdef enum Answer:
    UNSURE  # the rules do not apply
    ENDS
    GOES_ON

cdef struct Verdict:
    Answer answer
    u64 word  # the key of the word before the stop, if the answer rests on it; otherwise 0


cdef class CaselessRules:
    cdef LexiconTable lexicon
    cdef Trie short_words, quotatives
    cdef isize first_label, first_whole_word
    cdef Verdict judge(self, Text* text, Gap* gap) noexcept nogil
    cdef Verdict after_caseless_word(self, Text* text, Gap* gap, isize stop) noexcept nogil
    cdef bint is_cased_abbreviation(self, Text* text, isize stop) noexcept nogil
    cdef bint is_quotative(self, Text* text, isize start) noexcept nogil


cdef inline bint may_apply(Text* text, Gap* gap) noexcept nogil:
    # Whether the rules could have anything to say. This quick test is false for most gaps, such as
    # those in `ran. He`, `so,” said` and `来。我`.
    if text.width == 1 and not text.is_open:
        return False
    if gap.end == gap.next:
        return kind_at(text, gap.next) == QUOTE
    cdef isize letter = gap.next + (kind_at(text, gap.next) == QUOTE)
    cdef isize last = gap.end - 1 - (kind_at(text, gap.end - 1) == QUOTE)
    # Latin, Greek and Cyrillic lie below 0x500. The OR is at least as high as any of the three.
    cdef u32 bits = code_at(text, last - 1) | code_at(text, last) | code_at(text, letter)
    return bits >= 0x500 or kind_at(text, letter) < UPPER
