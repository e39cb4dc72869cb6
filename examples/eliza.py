"""A short ELIZA (after Weizenbaum, 1966), which matches patterns over words: run it and type."""

import sys

import tokenry

# The first pattern that matches wins. `*` matches any words, and {0}, {1}... repeat them.
RULES = [
    ("* i need *", "What would it mean to you if you got {1}?"),
    ("* i want *", "What would it mean to you if you got {1}?"),
    ("* mother|father|sister|brother|family *", "Tell me more about your family."),
    ("* i am *", "How long have you been {1}?"),
    ("* i can not *", "What keeps you from being able to {1}?"),
    ("* i do not *", "Why don't you {1}?"),
    ("* you are *", "What makes you think I am {1}?"),
    ("* always *", "Can you think of a specific example?"),
    ("* my *", "Why do you say your {1}?"),
    ("*", "Please go on."),
]
# Clitics are words of their own, so "I'm" and "I am" need only one rule.
FULL_FORMS = {"'m": "am", "'re": "are", "n't": "not", "ca": "can", "wo": "will"}
SWAPS = {"i": "you", "me": "you", "my": "your", "am": "are", "you": "me", "your": "my"}


def match(pattern, words):
    """The words that each `*` stands for, or None."""
    if not pattern:
        return None if words else []
    first, *rest = pattern
    if first != "*":
        return match(rest, words[1:]) if words and words[0] in first.split("|") else None
    for length in range(len(words) + 1):
        if (later := match(rest, words[length:])) is not None:
            return [words[:length], *later]
    return None


def reply(line):
    words = tokenry.words(line.lower().replace("’", "'"), drop_punctuation=True)
    words = [FULL_FORMS.get(word, word) for word in words]
    for pattern, answer in RULES:
        if (parts := match(pattern.split(), words)) is not None:
            return answer.format(*(" ".join(SWAPS.get(w, w) for w in part) for part in parts))


if __name__ == "__main__":
    print("How do you do? Please tell me your problem.", flush=True)
    for line in sys.stdin:
        print(reply(line), flush=True)
