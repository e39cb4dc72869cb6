"""Every call that reads a source takes the same keywords for reading, and the same progress."""

from typing import get_type_hints

import pytest

import tokenry
from tokenry.cli import main
from tokenry.corpus import Reading, ReadingOptions

CALLS = {
    "stats": lambda gpt2, path, **keywords: tokenry.stats(path, **keywords).documents,
    "datasheet": lambda gpt2, path, **keywords: tokenry.datasheet(path, **keywords).size["words"],
    "compare": lambda gpt2, path, **keywords: (
        tokenry.compare({"a": gpt2}, path, **keywords).tokenizers["a"].total.documents
    ),
    "train": lambda gpt2, path, **keywords: len(tokenry.train(path, merges=9, **keywords).merges),
    "shard": lambda gpt2, path, **keywords: (
        tokenry.shard(gpt2, path, path.with_name("out"), eos=False, **keywords).train.documents
    ),
}


@pytest.mark.filterwarnings("ignore:the vocabulary has")
@pytest.mark.parametrize("name", CALLS)
def test_each_call_takes_the_reading_options_and_reports_bytes(gpt2, tmp_path, name):
    path, amounts = tmp_path / "records", []
    path.write_text("id,body\n1,ab\n2,cd\n")
    assert CALLS[name](gpt2, path, input_format="csv", field="body", progress=amounts.append) == 2
    assert sum(amounts) == path.stat().st_size


def test_the_keywords_the_stored_fields_and_the_flags_agree():
    flags = {option.name: option for option in main.get_command(None, "count").params}
    fields = {name.removeprefix("input_"): name for name in get_type_hints(ReadingOptions)}
    assert {*fields} == {*Reading.__struct_fields__}
    assert {*fields.values()} <= {*flags}
    assert (flags["field"].default, flags["encoding"].default) == (
        Reading().field,
        Reading().encoding,
    )


def test_an_unknown_keyword_is_refused_with_the_known_ones(gpt2, tmp_path):
    with pytest.raises(tokenry.ArgumentError, match=r"no option 'feild'.*input_format, field"):
        tokenry.shard(gpt2, ["a"], tmp_path, feild="body")
