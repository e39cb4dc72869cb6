"""What the adapters' tests share: awkward texts, and a way to compare results and errors alike."""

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


@pytest.fixture(scope="session")
def outcome():
    """What a call returns, or the built-in class of what it raises."""

    def outcome(function, *arguments, **options):
        try:
            return function(*arguments, **options)
        except BUILT_IN as error:
            return next(kind for kind in BUILT_IN if isinstance(error, kind))

    return outcome
