import pytest

import tokenry
from tokenry.analysis import reading
from tokenry.analysis.datasheets import questions, template


def test_what_can_be_measured_is_filled_in():
    sheet = tokenry.datasheet(["caf\xe9", "cafe\u0301", "\ufb01n", "Да, да.", "caf\xe9"])
    assert sheet.size == {"documents": 5, "bytes": 31, "characters": 22, "words": 6}
    assert [sheet.lengths[key] for key in ("shortest", "median", "longest")] == [2, 4, 7]
    assert (sheet.duplicates, sheet.scripts["Cyrillic"]) == (1, 4)
    assert sheet.normal_forms == {"NFC": 4, "NFD": 3, "NFKC": 3, "NFKD": 2}


def test_long_documents_are_compared_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "PASSAGE", 100_000)
    for name, start in {"a": "same", "b": "same", "c": "else"}.items():
        (tmp_path / f"{name}.txt").write_text(start + " wordwordword" * 170_000)
    sheet = tokenry.datasheet(tmp_path)
    assert (sheet.size["documents"], sheet.duplicates, sheet.lengths["median"]) == (3, 1, 2_210_004)


def test_questions_without_an_answer_stay_open(tmp_path):
    answers = template().replace('funding = ""', 'funding = "A grant."').replace("\n", "\r\n")
    (tmp_path / "answers.toml").write_bytes(answers.encode("utf-8-sig"))
    markdown = tokenry.datasheet(["text"], tmp_path / "answers.toml").to_markdown()
    assert "## Funding\n\nA grant.\n" in markdown
    assert markdown.count("OPEN: ") == len(questions()) - 1


@pytest.mark.parametrize(
    ("content", "message"),
    [('fundng = "x"', "'fundng' is not one of"), ("funding = 3", "must be text"), ("=", "TOML")],
)
def test_bad_answers_are_refused(tmp_path, content, message):
    (tmp_path / "answers.toml").write_text(content)
    with pytest.raises(tokenry.FormatError, match=f"answers.toml.*{message}"):
        tokenry.datasheet(["text"], tmp_path / "answers.toml")
