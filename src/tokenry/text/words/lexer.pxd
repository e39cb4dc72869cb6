from tokenry.native.types cimport isize, u8, u32
from tokenry.native.matcher cimport Matcher

cdef enum:
    NO_RULE = 255  # a rule's number is a byte below this, and this ends a list of them
    COLUMNS = 256  # a character's column in the automata is a byte
    WINDOW = 128  # characters

cdef struct RuleStart:  # where each of a rule's automata starts in the table, or 0 if it has none
    u32 previous
    u32 match
    u32 next
    bint uncut
    bint dropped

cdef struct LexerState:  # the state of one call
    void* data
    int kind  # the bytes in a character
    isize length
    const u8* marks  # a Mark for each place, or NULL
    isize reach  # how far the latest automaton read
    isize rule  # that of the latest token
    bint uncacheable  # the latest tokens depend on more than their snippet, or do not fit a slot
    # The column of each character in a stretch that holds no white space and no CUT.
    isize window_start
    isize window_end
    u8 window[WINDOW]
    isize retry_at[NO_RULE]  # where each rule may next be tried

ctypedef RuleStart* RuleStartp
ctypedef LexerState* LexerStates


cdef class Lexer:
    cdef Matcher matcher
    cdef list kinds  # by rule
    cdef RuleStart rules[NO_RULE]
    cdef u8 candidates[COLUMNS][NO_RULE + 1]  # by column, the rules that can start with it
    cdef u32 space  # the column of all white space
    cdef isize token(self, LexerState* state, isize start) noexcept
