"""A table gives the documents of the clean file, however it was saved, or says what is unclear."""

import csv
import io

import pytest

from tokenry import FormatError

TEXTS = ["One, two; three", 'He said "no"\nand left', "text"]


def table(*above, header=("id", "text"), delimiter=",", end="\r\n", **style):
    out = io.StringIO()
    rows = [*above, header, *([n, text][-len(header) :] for n, text in enumerate(TEXTS))]
    for row in rows:
        csv.writer(out, delimiter=delimiter, **style).writerow(row)
    return out.getvalue().replace("\r\n", end)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("header", [("id", "text"), ("ID", "Text"), ("", " TEXT")])
@pytest.mark.parametrize(
    "above",
    [[], [["My export"]], [["Text", ""], ["", ""]], [[], ["Posts, 2024"], ["by me"], []]],
    ids=["no title", "title", "padded title", "two titles"],
)
def test_delimiters_titles_letter_case_and_line_ends_make_no_difference(
    read, above, header, delimiter, end
):
    if above and above[0][:1] == ["Text"] and header[1] != "text":
        above = [["Posts", ""], ["", ""]]  # or either row could be the header
    data = table(*above, header=header, delimiter=delimiter, end=end)
    assert read("a.csv", data + delimiter + end + end) == TEXTS
    assert read("a.csv", data, "line")[0] == len(above) + 2


@pytest.mark.parametrize("line", ["sep=;", '\ufeff"sep=;"', "SEP=;;"])
def test_a_declared_delimiter_is_used(read, line):
    assert read("a.csv", f"{line}\r\n{table(delimiter=';')}") == TEXTS
    assert read("a.csv", f"{line}\ntext\na, b\n", "line") == [3]


def test_a_space_after_each_comma_is_not_text(read):
    assert read("a.csv", 'id, text\n1, a\n2, "b, c"\n') == ["a", "b, c"]
    assert read("a.csv", "id,text\n1, a\n") == [" a"]


def test_the_header_of_a_joined_file_is_no_document(read):
    assert read("a.csv", f"{table()}\ufeff{table()}") == TEXTS * 2


def test_the_exact_name_wins(read):
    assert read("a.csv", "Text,text\na,b\n") == ["b"]
    with pytest.raises(FormatError, match="two columns"):
        read("a.csv", "Text,TEXT\na,b\n")


@pytest.mark.parametrize(
    "data", ["id,type,body\n1,text,a\n2,html,b\n", ",type\n0,text\n1,html\n", "word\ntext\nbook\n"]
)
def test_a_row_of_data_is_not_taken_for_the_header(read, data):
    with pytest.raises(FormatError, match=r"no field 'text'.*if line 2 is the header"):
        read("a.csv", data, skip_bad=True)


def test_one_column_may_have_a_title_that_is_set_off(read):
    assert read("a.csv", table(["My export"], [], header=["text"])) == TEXTS


def test_a_missing_column_is_reported_with_the_files_own_delimiter(read):
    with pytest.raises(FormatError, match="the fields are 'id', 'body'"):
        read("a.csv", "id;body\n1;a\n")


@pytest.mark.parametrize(
    ("data", "raw", "quoted"),
    [
        (
            'id\ttext\n1\t"I will go\n2\tmiddle row\n3\tand not return."\n',
            ['"I will go', "middle row", 'and not return."'],
            ["I will go\n2\tmiddle row\n3\tand not return."],
        ),
        ('text\tnote\na\t"x\nb\ty"\n', ["a", "b"], ["a"]),
        ('text\n"a\nb"\n', ['"a', 'b"'], ["a\nb"]),
        ('id\ttext\n1\t"Go."\n', ['"Go."'], ["Go."]),
    ],
)
def test_quotes_that_make_sense_either_way_are_an_error(read, data, raw, quoted):
    with pytest.raises(FormatError, match=r"line 2: .*raw-tsv.*quoted-tsv"):
        read("a.tsv", data, skip_bad=True)
    assert read("a.tsv", data, format="raw-tsv") == raw
    assert read("a.tsv", data, format="quoted-tsv") == quoted


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
@pytest.mark.parametrize("header", [["id", "text"], ["text"]])
def test_quotes_that_a_writer_added_are_read(read, header, quoting):
    assert read("a.tsv", table(header=header, delimiter="\t", quoting=quoting)) == TEXTS


@pytest.mark.parametrize(
    ("cell", "text"), [('"a\nb"', "a\nb"), ('"a\tb"', "a\tb"), ('"a, b"', "a, b"), ('a "b', 'a "b')]
)
def test_quotes_that_make_sense_one_way_are_read(read, cell, text):
    assert read("a.tsv", f"id\ttext\n1\t{cell}\n") == [text]
