from itertools import accumulate, pairwise
from pathlib import Path

import pytest

import tokenry
from tokenry.text import conllu
from tokenry.text.boundaries.model import SHIPPED


@pytest.fixture
def treebank(tmp_path):
    def treebank(*sentences):
        blocks = [
            conllu.write("".join(words), list(pairwise(accumulate(map(len, words), initial=0))), 1)
            for words in sentences
        ]
        (tmp_path / "own.conllu").write_text("".join(blocks) * 30, encoding="utf-8")
        return tmp_path / "own.conllu"

    return treebank


def test_a_new_abbreviation_is_learned_and_the_rest_is_kept(treebank, tmp_path):
    file = treebank(["Add one tblsp. Sugar to it."], ["Stir well."])
    tokenry.train_boundaries(file).save(tmp_path / "model")
    model = tokenry.load_boundaries(tmp_path / "model")
    expected = ["Use a tblsp. Salt here.", "Mr. Li agrees.", "It works."]
    assert tokenry.sentences(" ".join(expected), model=model) == expected


def test_an_abbreviation_is_learned_in_a_script_without_capitals(treebank):
    expected = ["முனை. குமார் வந்தார்.", "மழை பெய்தது.", "திரு. ராமன் போனார்."]
    assert tokenry.sentences(" ".join(expected))[0] == "முனை."
    model = tokenry.train_boundaries(treebank(["முனை. கண்ணன் பேசினார்."]), language="ta")
    assert tokenry.sentences(" ".join(expected), model=model) == expected


def test_a_model_of_version_1_splits_as_it_did(tmp_path):
    """Tokenry 0.1.0 wrote the file, and split the text so."""
    expected = ["It rained.", "We stayed in.", "மழை பெய்தது. நாங்கள் இருந்தோம்.", "Then it cleared."]
    stored = tokenry.load_boundaries(Path(__file__).parent / "stored/version1.boundaries")
    stored.save(tmp_path / "again")
    for model in (stored, tokenry.load_boundaries(tmp_path / "again")):
        assert tokenry.sentences(" ".join(expected), model=model) == expected


def test_a_script_with_no_shipped_model_is_learned_the_same_each_time(treebank):
    words = ["ຂ້ອຍ", "ຮັກ", "ແມວ"]
    first, second = (tokenry.train_boundaries([treebank(words)], "words") for _ in range(2))
    assert tokenry.words("".join(words), model=first) == words
    assert first.weights == second.weights
    with pytest.raises(tokenry.ArgumentError, match="finds words"):
        tokenry.sentences("a", model=first)


def test_files_with_nothing_to_learn_are_refused(treebank):
    with pytest.raises(tokenry.ArgumentError, match="without spaces"):
        tokenry.train_boundaries(treebank(["Hello", "!"]), "words")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-9], "cut short"),
        (lambda data: data[:40] + data[50:], "damaged"),
        (lambda data: data.replace(b" 1\n", b" 3\n", 1), "later version"),
        (lambda data: b"{}", "not a boundary model"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    (tmp_path / "model").write_bytes(damage(Path(SHIPPED, "th.boundaries").read_bytes()))
    with pytest.raises(tokenry.FormatError, match=message):
        tokenry.load_boundaries(tmp_path / "model")


def test_the_shipped_models_total_under_five_megabytes():
    assert sum(path.stat().st_size for path in Path(SHIPPED).iterdir()) < 5_000_000
