"""Finds where sentences end. The plain version is:

    for each gap (white space, or the place after a stop such as `。`):
        if a rule is sure about it: follow the rule
        else: a sentence ends there if classifier.score(features of the gap) > 0

The classifier costs far more than reading a character, so few gaps reach it:

- `next_gap` passes small letters and the spaces between them in one tight loop. It tests a set of
  kinds with one shift, as `kinds >> kind & 1`.
- The rules settle blank lines, lists, headings, and a plain word with a stop before a capital.
- Sentences are collected MOST_SPANS at a time without the GIL, and only then made into objects.

`kind_at` gives EDGE outside the text, so the rules need no checks of bounds. Brackets and words are
read only so far, which keeps the time linear.
"""

from typing import Any

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.tokenry.native.types import isize, u8, u32
from cython.cimports.tokenry.text.boundaries.caseless import (
    Answer,
    CaselessRules,
    Verdict,
    may_apply,
)
from cython.cimports.tokenry.text.boundaries.characters import (
    PLAIN,
    Kind,
    Textp,
    code_at,
    code_inside,
    kind_at,
    view,
)
from cython.cimports.tokenry.text.boundaries.classifier import UNIT, Classifier, Features
from cython.cimports.tokenry.text.boundaries.layout import (
    ends_heading,
    is_divider,
    is_item,
    is_underline,
    line_breaks,
    marker_end,
    skip_emphasis,
)
from cython.cimports.tokenry.text.boundaries.lexicon import LexiconTable
from cython.cimports.tokenry.text.boundaries.sentence_ends import (
    MOST_SPANS,
    SentenceScan,
    Span,
    State,
)
from cython.cimports.tokenry.text.boundaries.sentence_features import (
    Gap,
    Gapp,
    describe,
    describe_word,
)
from cython.cimports.tokenry.text.boundaries.stops import (
    is_marked_stop,
    is_plain_stop,
    is_unlikely,
    is_usual,
    may_end,
)
from cython.cimports.tokenry.text.output import Output, begin, put

# A bracket or quote that does not close within this many characters holds nothing together.
REACH = cython.declare(cython.const[isize], 80)
# Web text often has no stop or no capital, but in edited text such a cut is a glaring error. So it
# is made only if the logarithm of its odds is above this.
UNUSUAL_THRESHOLD = cython.declare(cython.const[cython.double], 0.75)
# The logarithm of the odds that a rule is right about a word, until a model has learned better.
RULE_PRIOR = cython.declare(cython.const[cython.int], 3)
SHORT = cython.declare(cython.const[isize], 2048)  # a text that is not worth releasing the GIL for
STRETCH = cython.declare(cython.const[isize], 1 << 20)  # characters between two looks at signals
# The kinds that run on with no gap, as in a number, a name in code or base64. Each has its bit.
SOLID = cython.declare(u32, 1 << Kind.SYMBOL | 1 << Kind.DIGIT | 1 << Kind.UPPER | 1 << Kind.LOWER)


@cython.final
@cython.cclass
class SentenceEnds:
    """Splits text into sentences, for one model and language.

    With `shortcut`, the plainest stops end a sentence without the classifier. That is right only if
    the lexicon has all the abbreviations, as the shipped model's has. With `learning`, the
    classifier is also asked about unlikely places, since those teach it about the others. Without
    `caseless` rules, it also decides in the scripts that have no capitals.
    """

    lexicon: LexiconTable
    classifier: Classifier
    caseless: CaselessRules | None
    language: u32
    shortcut: cython.bint
    learning: cython.bint

    def __init__(
        self,
        lexicon: LexiconTable,
        classifier: Classifier,
        caseless: CaselessRules | None,
        language: str,
        *,
        shortcut: bool = False,
        learning: bool = False,
    ) -> None:
        self.lexicon, self.classifier, self.caseless = lexicon, classifier, caseless
        self.shortcut, self.learning = shortcut, learning
        self.language = int.from_bytes(language.encode()[:4])

    def split(self, string: object, form: isize) -> list[Any]:
        """The sentences, as TEXTS or SPANS."""
        output: Output = begin(string, form)
        scan = cython.declare(SentenceScan)
        scan.text, scan.gap.language = view(output.text), self.language
        scan.gap.start = scan.gap.next = skip_spaces(cython.address(scan.text), 0)
        scan.state = State(0, False, marker_end(cython.address(scan.text), scan.gap.start) > 0)
        while scan.gap.next < scan.text.length:
            if scan.text.length < SHORT:
                self.advance(cython.address(scan))
            else:
                with cython.nogil:
                    self.advance(cython.address(scan))
                PyErr_CheckSignals()
            index: isize
            for index in range(scan.count):
                put(output, scan.spans[index].start, scan.spans[index].end, None)
        return output.found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def advance(self, scan: cython.pointer[SentenceScan]) -> cython.int:
        """Find the next sentences, until `spans` is full or it is time to check for Ctrl-C."""
        text: Textp = cython.address(scan.text)
        gap: Gapp = cython.address(scan.gap)
        pause: isize = min(gap.next + STRETCH, text.length)
        scan.count = 0
        while gap.next < pause and scan.count < MOST_SPANS:
            gap.end = next_gap(text, gap.next, cython.address(scan.state))
            gap.next = skip_spaces(text, gap.end)
            if self.ends(text, gap, cython.address(scan.state)):
                scan.spans[scan.count] = Span(gap.start, gap.end)
                scan.count, gap.start = scan.count + 1, gap.next
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def ends(self, text: Textp, gap: Gapp, state: cython.pointer[State]) -> cython.int:
        """Whether a sentence ends at a gap. The rules come first, and the classifier last."""
        breaks: isize = line_breaks(text, gap.end, gap.next)
        if breaks > 1 or gap.next == text.length:
            state[0] = State(0, False, marker_end(text, gap.next) > 0)
            return True
        if breaks and is_item(text, gap.end, gap.next, state.listing):
            state.listing = True
            return True
        wide: Gap = gap[0]  # which may grow to take in marks of emphasis
        if not self.learning:
            if breaks and ends_heading(text, gap) and not is_underline(text, gap.next):
                return True
            if kind_at(text, gap.end - 1) == Kind.SYMBOL or kind_at(text, gap.next) == Kind.SYMBOL:
                if breaks and is_underline(text, gap.next):
                    return False
                if is_divider(text, gap):
                    return True
                skip_emphasis(text, cython.address(wide))
        judged: Gapp = cython.address(wide)
        if may_apply(text, judged):
            answer: cython.int = self.by_caseless_rules(text, judged, state, gap.end)
            if answer != Answer.UNSURE:
                return answer == Answer.ENDS
        if (
            self.shortcut
            and not state.brackets
            and kind_at(text, judged.end - 1) in (Kind.STOP, Kind.QUOTE)
            and is_plain_stop(self.lexicon, text, judged)
        ):
            return True
        if not may_end(text, judged) or (not self.learning and is_unlikely(text, judged)):
            return False
        return self.decide(text, judged, state, gap.end)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def by_caseless_rules(
        self, text: Textp, gap: Gapp, state: cython.pointer[State], place: isize
    ) -> cython.int:
        """The Answer of the caseless rules. A user's model may overrule them for some words."""
        if self.caseless is None:
            return Answer.UNSURE
        if gap.end == gap.next:
            return Answer.GOES_ON if only_quotes_follow(text, gap.end) else Answer.UNSURE
        if state.brackets and (
            kind_at(text, gap.end - 1) == Kind.FULL_STOP or kind_at(text, gap.end - 2) == Kind.LOWER
        ):
            return Answer.UNSURE  # brackets may hold a sentence together, or a gloss: `(lit. 北京)`
        verdict: Verdict = self.caseless.judge(text, gap)
        if self.shortcut or not verdict.word:
            return verdict.answer
        features = cython.declare(Features)
        prior: cython.int = RULE_PRIOR * UNIT * (1 if verdict.answer == Answer.ENDS else -1)
        describe_word(cython.address(features), verdict.word, prior)
        score: cython.int = self.classifier.score(cython.address(features), place)
        return Answer.ENDS if score > 0 else Answer.GOES_ON

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(
        self, text: Textp, gap: Gapp, state: cython.pointer[State], place: isize
    ) -> cython.int:
        """Whether a sentence ends at `place`, by the text on either side of the gap around it."""
        full_stop: cython.bint = kind_at(text, gap.end - 1) == Kind.FULL_STOP
        if self.shortcut and not (state.brackets or full_stop) and is_marked_stop(text, gap):
            return True
        gap.enclosed = is_enclosed(text, gap.next, state)
        if full_stop and not gap.enclosed:
            return True
        features = cython.declare(Features)
        describe(cython.address(features), self.lexicon, text, gap)
        score: cython.int = self.classifier.score(cython.address(features), place)
        return score > (0 if is_usual(text, gap) else UNUSUAL_THRESHOLD * UNIT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def skip(text: Textp, place: isize, kinds: u32) -> isize:
    """Pass the characters whose kinds are in a set, which has the bit `1 << kind` for each."""
    while place < text.length and kinds >> text.kinds[code_inside(text, place)] & 1:
        place += 1
    return place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_spaces(text: Textp, place: isize) -> isize:
    """Pass white space, line breaks included."""
    return skip(text, place, 1 << Kind.SPACE | 1 << Kind.NEWLINE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def next_gap(text: Textp, place: isize, state: cython.pointer[State]) -> isize:
    """Where the next gap starts that could end a sentence. Brackets and quotes are counted.

    That is white space, or the place after a stop that needs no space, with its closing quotes.
    """
    stopped: cython.bint = False  # such a stop has just been passed
    while place < text.length:
        kind: u8 = kind_at(text, place)
        if kind <= Kind.NEWLINE:
            break
        if kind >= Kind.DIGIT or kind in (Kind.OPENER, Kind.SYMBOL):
            if stopped:
                break
            state.brackets += kind == Kind.OPENER
            # Pass a capitalized word as a small one, and a run such as `X11` or `$5` as a whole.
            place += kind == Kind.UPPER and kind_at(text, place + 1) == Kind.LOWER
            if kind_at(text, place) < Kind.LOWER:
                place = skip(text, place + 1, SOLID) - 1
            if kind_at(text, place) >= Kind.LOWER:
                place = skip_words(text, place)
                continue
        elif kind == Kind.QUOTE:
            if stopped and not closes_quote(text, place, state):
                break
            state.quoted ^= is_double_quote(code_at(text, place))
        elif kind == Kind.CLOSER:
            state.brackets = max(state.brackets - 1, 0)
        elif kind == Kind.PAUSE:
            stopped = False
            # No sentence ends between a comma and a small letter, so pass that space.
            if kind_at(text, place + 1) == Kind.SPACE and kind_at(text, place + 2) == Kind.LOWER:
                place += 1
        elif kind != Kind.MARK:
            stopped |= kind == Kind.FULL_STOP or is_unspaced_stop(text, place)
        place += 1
    return place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def skip_words(text: Textp, place: isize) -> isize:
    """Pass small letters and the spaces between words, which are most of a text.

    A word with no stop ends no sentence before a capital. But it may before a digit or a sign, so
    the space before one of those is not passed.
    """
    place = skip(text, place, PLAIN)
    if kind_at(text, place) != Kind.UPPER:
        while kind_at(text, place - 1) == Kind.SPACE:
            place -= 1
    return place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_unspaced_stop(text: Textp, place: isize) -> cython.bint:
    """Whether this is a `!` or the like beside Chinese or Japanese, where it needs no space.

    A `.` does not count, and nor does `…`, which is only a pause in those languages.
    """
    if code_at(text, place) in (ord("…"), ord(".")):
        return False
    neighbour: u8 = max(kind_at(text, place - 1), kind_at(text, place + 1))
    return Kind.HAN <= neighbour <= Kind.KATAKANA


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_double_quote(code: u32) -> cython.bint:
    """Whether this is a double quotation mark, of any language."""
    return code in (ord('"'), ord("“"), ord("”"), ord("„"), ord("«"), ord("»"), ord("＂"))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def closes_quote(text: Textp, place: isize, state: cython.pointer[State]) -> cython.bint:
    """Whether the quote right after a stop belongs to that stop's sentence."""
    code: u32 = code_at(text, place)
    if code in (ord("“"), ord("‘"), ord('"')) and kind_at(text, place + 1) > Kind.NEWLINE:
        return code == ord('"') and state.quoted
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def only_quotes_follow(text: Textp, place: isize) -> cython.bint:
    """Whether nothing but quotes lies between here and the next space, so that they all close."""
    return kind_at(text, skip(text, place, 1 << Kind.QUOTE)) <= Kind.NEWLINE


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_enclosed(text: Textp, start: isize, state: cython.pointer[State]) -> cython.bint:
    """Whether this is inside brackets, or quotes in unspaced text, that close within REACH."""
    quoted: cython.bint = state.quoted and kind_at(text, start) >= Kind.HAN
    if not state.brackets and not quoted:
        return False
    place: isize
    for place in range(start, start + REACH):
        kind: u8 = kind_at(text, place)
        if kind == Kind.CLOSER or (quoted and is_double_quote(code_at(text, place))):
            return True
        if kind in (Kind.OPENER, Kind.EDGE):
            break
    return False
