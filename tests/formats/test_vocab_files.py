"""What holds for both vocab.txt and vocab.json, which describe no pipeline of their own."""

import pytest

import tokenry
from tokenry.errors import FormatError
from tokenry.formats import load_spec


@pytest.mark.parametrize("name", ["bert", "bert-cased", "mbert", "gpt2", "clip"])
def test_real_vocabulary_files_alone_give_the_ids_of_their_tokenizer_json(
    unpack, assert_agrees, real, tmp_path, texts, name
):
    reference = unpack(real(name), tmp_path)
    assert_agrees(tokenry.load(tmp_path), reference, [*texts, "a [SEP] b<|endoftext|>"])


@pytest.mark.parametrize(("name", "kind"), [("vocab.json", "Qwen2"), ("vocab.txt", "BertJapanese")])
def test_a_class_with_another_pipeline_is_refused(folder, name, kind):
    path = folder(name, "merges.txt", tokenizer_config={"tokenizer_class": f"{kind}Tokenizer"})
    with pytest.raises(FormatError, match=kind):
        load_spec(path)
