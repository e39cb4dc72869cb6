import gzip

import pytest

from tokenry import FileError, FormatError
from tokenry.text import conllu


def row(id, form, note="_"):
    return f"{id}\t{form}" + "\t_" * 7 + f"\t{note}\n"


ROWS = [("1-2", "Don't"), (1, "Do"), (2, "n't"), ("2.1", "x"), ("3-4", "du", "SpaceAfter=No")]
SAMPLE = "# newpar\n" + "".join(row(*r) for r in [*ROWS, (3, "de"), (4, "le"), (5, "!")])
EXPECTED = ("Don't du!", [(0, 5), (6, 8), (8, 9)], [(0, 2), (2, 5), (6, 8), (8, 9)], True)


def test_files_are_read_as_people_save_them(tmp_path):
    saved = f"{SAMPLE}\n \n{SAMPLE}".replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "a.conllu.GZ").write_bytes(gzip.compress(saved))
    assert list(conllu.read(tmp_path / "a.conllu.GZ")) == [EXPECTED, EXPECTED]


@pytest.mark.parametrize(
    ("note", "text"),
    [
        ("CorrectSpaceAfter=No", "a b"),
        ("X=y|SpaceAfter=No|Y=z", "ab"),
        ("SpaceAfter=No ", "ab"),
    ],
)
def test_only_the_attribute_of_that_very_name_takes_the_space_away(note, text):
    [sentence] = conllu.parse([row(1, "a", note), row(2, "b")])
    assert sentence.text == text


def test_words_with_something_left_out_between_them_read_back():
    [sentence] = conllu.parse(conllu.write("a,b\u200bc", [(0, 1), (2, 3), (4, 5)], 1).splitlines())
    assert sentence.text == "a b c"


def test_what_is_written_reads_back():
    written = conllu.write("So. Hi,\nyou", [(4, 6), (6, 7), (8, 11)], 2)
    [sentence] = conllu.parse(written.splitlines())
    assert sentence[:2] == ("Hi, you", [(0, 2), (2, 3), (4, 7)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# c\n1 word\n", "line 2: not CoNLL-U"),
        (("# text = b\n" + row(1, "a")).encode(), "line 2: 'a' is not next"),
        (("# text = a b\n" + row(1, "a")).encode(), "line 2: .* goes on after"),
        ((row(1, "a") + row(2, ".") + row(1, "b")).encode(), "line 3: .* blank line between"),
        (SAMPLE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_file_is_named(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(FormatError, match=message):
        list(conllu.read(tmp_path / "a"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match="absent"):
        list(conllu.read(tmp_path / "absent"))
