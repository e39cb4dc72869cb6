import json
import re
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import tokenry
from tokenry.analysis.reports import Plot, Series, Table
from tokenry.analysis.reports.markdown import markdown
from tokenry.analysis.reports.plots import data_url

HOSTILE = "<script>[red]$\\x$|\x1b[2J\x9b\u202e"


@pytest.fixture(scope="module")
def reports(gpt2, corpus):
    named, texts = {HOSTILE: gpt2}, [HOSTILE, HOSTILE, *corpus("english")[:3]]
    return [
        tokenry.stats(texts, tokenizers=named, style="whitespace"),
        tokenry.compare(named, {HOSTILE: texts, "en": texts}, parallel=True),
        tokenry.choose(texts, named, algorithms=()),
        tokenry.datasheet(texts, {"funding": HOSTILE}),
        tokenry.inspect(HOSTILE),
    ]


def test_users_text_stays_text(reports):
    for report in reports:
        for markup in (report.to_html(), report._repr_html_(), report.to_markdown()):
            assert "&lt;script&gt;" in markup
            assert not re.search("<script|[\x1b\x9b\u202e]", markup)
        assert not re.search("[\x1b\x9b\u202e]", str(report))


@given(
    st.lists(st.sampled_from([*"a1 #-+*_=.)(![]<>&;`~|\\:", "    ", "&amp;"]), min_size=1).map(
        "".join
    )
)
def test_markdown_shows_any_text_as_it_is(text):
    written = markdown(text, [Table(text, [text], [[text]], note=text)])
    page = MarkdownIt().enable(["table", "strikethrough"]).render(written)
    shown = ElementTree.fromstring(f"<div>{page}</div>")
    leaves = [(each.tag, each.text) for each in shown.iter() if not len(each)]
    assert leaves == [(tag, text) for tag in ("h1", "h2", "th", "td", "p")]


def test_a_plot_takes_a_name_that_xml_cannot_spell():
    url = data_url(Plot("", "x", "y", [Series("a\uffff", [(1, 1), (2, 2)])]))
    assert r"a\uffff" in "".join(ElementTree.fromstring(b64decode(url.split(",")[1])).itertext())


def test_a_page_holds_its_plots_and_names_no_other_file(reports):
    page = reports[0].to_html()
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 2
    for source in sources:
        svg = ElementTree.fromstring(b64decode(source.removeprefix("data:image/svg+xml;base64,")))
        assert "<script>[red]$\\x$" in "".join(svg.itertext())


def test_without_matplotlib_a_page_says_what_to_install(reports, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenry.analysis.reports.plots", None)
    with pytest.warns(UserWarning, match=r"pip install .matplotlib"):
        assert "<table>" in reports[0].to_html()


def test_a_reports_data_is_strict_json(reports):
    for report in reports:
        assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()


def test_tokens_display_themselves(gpt2):
    shown = gpt2.tokenize("Hello<b>")._repr_html_()
    assert "15496" in shown
    assert "<bdi>&lt;</bdi>" in shown
