import re

import pytest

import tokenry
from tokenry.spec import Spec
from tokenry.spec.models import BYTE_TOKENS, Entropy
from tokenry.training.entropy.validity import judge


def knowing(*tokens):
    weights = (0.0,) * 256 + (1.0,) * len(tokens)
    return tokenry.Tokenizer(Spec(Entropy((*BYTE_TOKENS, *tokens), None, "greedy", weights)))


def gold(marked):
    text, words = marked.replace("|", ""), []
    for word in re.finditer(r"[\w|]+|\S", marked):
        places = [
            word.start(),
            *(bar.start() + word.start() for bar in re.finditer("[|]", word[0])),
        ]
        words.append([len(marked[:at].replace("|", "")) for at in (*places, word.end())])
    return text, words


@pytest.mark.parametrize(
    ("tokens", "marked", "valid"),
    [
        ("THERE IS /SO MUCH /TO UNDERSTAND/.", "THERE IS SO MUCH TO UNDERSTAND.", 4),
        (
            "SENTENCE/S COME /IN MANY /SHAPE/S AND SIZ/ES/.",
            "SENTENCE|S COME IN MANY SHAPE|S AND SIZE|S.",
            4,
        ),
    ],
)
def test_the_papers_examples(tokens, marked, valid):
    tokens = tokens.split("/")
    score = tokenry.valid_token_score(knowing(*tokens), [gold(marked)])
    assert (score.valid, score.judged, score.score) == (valid, len(tokens), valid / len(tokens))


def test_a_lone_space_is_not_judged_but_counts_toward_the_length():
    score = tokenry.valid_token_score(knowing("two", " ", "cat", "s"), [gold("two cat|s")])
    assert score == (1.0, 2.0, 260, 3, 3)


def test_the_bytes_of_a_character_are_not_valid():
    assert [*judge("é a", [(0, 1), (2, 3)], [(0, 1), (0, 1), (1, 3)])] == [False, False, True]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_treebank_has_a_boundary_after_a_lemma(tmp_path, start, newline):
    rows = [f"{n}\t{pair}" + "\t_" * 7 for n, pair in enumerate(["Cats\tcat", "ran\trun"], 1)]
    path = tmp_path / "gold.conllu"
    path.write_bytes((start + newline.join(["# only a comment", "", "", *rows, ""])).encode())
    score = tokenry.valid_token_score(knowing("Cat", "s", " r", "an"), path)
    assert (score.valid, score.judged) == (2, 4)


def test_gold_that_cannot_be_used_is_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("no columns here")
    with pytest.raises(tokenry.FormatError, match=r"plain\.txt.*line 1"):
        tokenry.valid_token_score(knowing("a"), tmp_path / "plain.txt")
    with pytest.raises(tokenry.ArgumentError, match="no text"):
        tokenry.valid_token_score(knowing("a"), [])
    with pytest.raises(tokenry.ArgumentTypeError, match="boundaries"):
        tokenry.valid_token_score(knowing("a"), ["a sentence"])
