"""Where words end in text without spaces: the features of each place, put to a classifier."""

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.libc.string import memset
from cython.cimports.tokenry.native.buffer import Buffer, room
from cython.cimports.tokenry.native.types import isize, u8p, u32, u64
from cython.cimports.tokenry.text.boundaries.characters import (
    Kind,
    Mark,
    Text,
    Textp,
    code_at,
    kind_at,
    view,
)
from cython.cimports.tokenry.text.boundaries.classifier import (
    Classifier,
    Features,
    Featuresp,
    add,
    pair,
)
from cython.cimports.tokenry.text.boundaries.lattice import (
    MOST_LETTERS,
    Letter,
    Letterp,
    Word,
    Wordp,
    cost_of,
    index_of,
    offset_of,
    weigh,
)
from cython.cimports.tokenry.text.boundaries.lexicon import Lexicon, reading

# How far features look to each side, in letters.
WINDOW = cython.declare(cython.const[isize], 3)


@cython.final
@cython.cclass
class WordEnds:
    """The GIL guards the two buffers, which hold nothing from one stretch to the next."""

    lexicon: Lexicon
    classifier: Classifier
    letters: Buffer
    words: Buffer

    def __init__(self, lexicon: Lexicon, classifier: Classifier) -> None:
        self.lexicon, self.classifier = lexicon, classifier
        self.letters, self.words = Buffer(cython.sizeof(Letter)), Buffer(cython.sizeof(Word))

    def mark(self, string: str, start: isize, end: isize, marks: bytearray) -> None:
        """Set CUT or JOIN beside each unspaced letter of the passage `string[start:end]`."""
        assert 0 <= start <= end <= len(string) < len(marks)
        text: Text = view(string)
        while start < end:
            stop: isize = stretch_end(cython.address(text), start, end)
            letters = cython.cast(Letterp, room(self.letters, stop - start + 2 * WINDOW)) + WINDOW
            count: isize = self.read(cython.address(text), start, stop, letters)
            weigh(self.lexicon, letters, count, self.words)
            self.decide(letters, count, marks)
            PyErr_CheckSignals()
            start = stop

    @cython.cfunc
    @cython.exceptval(check=False)
    def read(self, text: Textp, start: isize, end: isize, letters: Letterp) -> isize:
        """The passage's letters, between blank ones. An accent is a part of its letter."""
        count: isize = 0
        place: isize
        for place in range(start, end):
            code: u32 = code_at(text, place)
            kind: u32 = kind_at(text, place)
            if kind == Kind.MARK and count:
                letters[count - 1].code += voicing(code)
                continue
            if kind <= Kind.NEWLINE or kind == Kind.DIGIT:
                code = ord("0") if kind == Kind.DIGIT else ord(" ")
            letters[count].place, letters[count].kind = place, max(kind, Kind.SYMBOL)
            letters[count].code = reading(self.lexicon, code)
            count += 1
        memset(letters - WINDOW, 0, WINDOW * cython.sizeof(Letter))
        memset(letters + count, 0, WINDOW * cython.sizeof(Letter))
        letters[count].place = end
        return count

    @cython.cfunc
    def decide(self, letters: Letterp, count: isize, marks: u8p) -> cython.int:
        features = cython.declare(Features)
        features.prior = 0
        words: Wordp = cython.cast(Wordp, self.words.data)
        length: isize = 0  # of the word so far
        n: isize
        for n in range(count + 1):
            here: Letterp = letters + n
            length += 1
            if max(here[-1].kind, here.kind) < Kind.HAN:
                length = 0
                continue
            cut: cython.bint = here.kind != Kind.UNSPACED_MARK
            if cut and is_wordlike(here - 1) and is_wordlike(here):
                features.count = 0
                describe_letters(cython.address(features), here)
                describe_words(cython.address(features), here, words, min(length, 6))
                cut = self.classifier.score(cython.address(features), here.place) > 0
            if n:
                memset(marks + here[-1].place + 1, Mark.JOIN, here.place - here[-1].place - 1)
            marks[here.place] = Mark.CUT if cut else Mark.JOIN
            length *= not cut
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def stretch_end(text: Textp, start: isize, end: isize) -> isize:
    """How much of a passage goes in one lattice: if not all, then up to a space or punctuation."""
    if end - start <= MOST_LETTERS:
        return end
    place: isize
    for place in range(start + MOST_LETTERS, start + MOST_LETTERS // 2, -1):
        if kind_at(text, place) in (Kind.SPACE, Kind.PAUSE):
            return place
    place = start + MOST_LETTERS
    return place - (kind_at(text, place) == Kind.MARK)


@cython.cfunc
@cython.exceptval(check=False)
def voicing(mark: u32) -> u32:
    """A voiced kana's code follows its plain one's, so this much composes the two."""
    return mark - 0x3098 if 0x3099 <= mark <= 0x309A else 0


@cython.cfunc
@cython.exceptval(check=False)
def is_wordlike(letter: Letterp) -> cython.bint:
    """Thai abbreviations hold full stops; other punctuation always stands apart."""
    return letter.kind >= Kind.DIGIT or (
        letter.code == ord(".") and max(letter[-1].kind, letter[1].kind) >= Kind.THAI
    )


@cython.cfunc
@cython.exceptval(check=False)
def describe_letters(features: Featuresp, here: Letterp) -> cython.void:
    """The n-grams around the place, and their kinds."""
    kinds: u64 = 0
    n: isize
    for n in range(-WINDOW, WINDOW):
        kinds = kinds << 8 | here[n].kind
    add(features, kinds)
    add(features, cython.cast(u32, kinds >> 8))
    add(features, kinds >> 16 & 0xFFFF)
    for n in range(-2, 2):
        add(features, here[n].code)
    for n in range(-WINDOW, WINDOW - 1):
        add(features, cython.cast(u64, here[n].code) << 21 | here[n + 1].code)
    for n in range(-WINDOW, WINDOW - 2):
        add(
            features,
            (cython.cast(u64, here[n].code) << 21 | here[n + 1].code) << 21 | here[n + 2].code,
        )
    add(features, here[-1].code << 8 | here.kind)
    add(features, here.code << 8 | here[-1].kind)


@cython.cfunc
@cython.exceptval(check=False)
def describe_words(features: Featuresp, here: Letterp, words: Wordp, length: u64) -> cython.void:
    """What the lexicon makes of the place: the words on either side, and the word across it."""
    left: Word = words[index_of(here.left)]
    right: Word = words[index_of(here.right)]
    across: Word = words[index_of(here.across)]
    gain: isize = cost_of(here.across) - cost_of(here.left) - cost_of(here.right)
    margin: u64 = (max(-64, min(gain, 64)) + 64) // 8 if across.length else 17
    cuts: u64 = gain > 0
    lengths: u64 = min(left.length, 7) << 4 | min(right.length, 7) << 1 | cuts
    position: u64 = across.length << 9 | offset_of(here.across) << 1 | cuts
    kinds: u64 = here[-1].kind << 8 | here.kind
    add(features, margin)
    add(features, pair(margin, kinds))
    add(features, pair(margin, position))
    add(features, pair(lengths, kinds))
    add(features, pair(lengths, position))
    add(features, pair(lengths, length))
    add(features, pair(lengths, left.cost >> 3 << 8 | right.cost >> 3))
    add(features, pair(position, across.tag))
    add(features, pair(position, across.entry))
    add(features, pair(lengths, left.tag << 8 | right.tag))
    add(features, pair(cuts, across.tag << 16 | left.tag << 8 | right.tag))
    add(features, pair(cuts, left.entry))
    add(features, pair(cuts, right.entry))
    add(features, pair(left.entry, right.tag))
    add(features, pair(right.entry, left.tag))
    add(features, pair(lengths, here[-1].code))
    add(features, pair(lengths, here.code))
    add(features, pair(length, here[-1].code))
    add(features, pair(length, here.code))
