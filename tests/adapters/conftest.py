"""What the adapters' tests share: awkward texts, and a way to compare results and errors alike."""

from collections import Counter

import pytest

FRAGMENTS = [
    *["Hello", " world", "don't", " the", "Tokenization", "1234567", ".", "!?", "-------", " x"],
    *[" ", "  ", "\n", "\n\n", "\t", "\r\n", "\u00a0", "é", " naïve", "ｆｕｌｌ", "½", "™", "▁"],
    *["人人生而自由", " हिन्दी", "😊", "🧌", "☃", "<s>", "</s>", "<unk>", "<0x41>", "<|", "|>"],
]
BUILT_IN = (
    *(KeyError, IndexError, OverflowError, UnicodeError, ValueError, TypeError),
    *(AssertionError, NotImplementedError, RuntimeError),
)


@pytest.fixture(scope="session")
def random_text():
    def random_text(random, more=(), most=12):
        return "".join(random.choices([*FRAGMENTS, *more], k=random.randint(0, most)))

    return random_text


def outcome(function, arguments, options):
    """Return what a call returns, or the built-in class of what it raises."""
    try:
        return function(*arguments, **options)
    except BUILT_IN as error:
        return next(kind for kind in BUILT_IN if isinstance(error, kind))


class Comparison:
    """Calls a method on an adapter and on its reference, and asserts the same result or error."""

    def __init__(self, ours, theirs):
        self.pair = ours, theirs
        self.successes = Counter()  # by method; one that has only failed is here with 0

    def __call__(self, method, *arguments, **options):
        ours, theirs = (outcome(getattr(one, method), arguments, options) for one in self.pair)
        assert repr(ours) == repr(theirs), (method, arguments, options)
        self.successes[method] += not any(theirs is kind for kind in BUILT_IN)

    @property
    def fewest_successes(self):
        """The least number of calls that any one method has answered without an error.

        A mistake in a test, such as a misspelt keyword, fails on both sides alike. So each test
        states how many of its calls succeed.
        """
        return min(self.successes.values())


@pytest.fixture(scope="session")
def comparison():
    return Comparison


@pytest.fixture
def agree(pair):
    """A comparison of the test module's `pair`: an adapter and its reference."""
    return Comparison(*pair)
