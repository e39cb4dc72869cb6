import pytest
import tokenizers
from msgspec.structs import replace

from tokenry.errors import ConversionError, FileError
from tokenry.formats import load_spec, save_spec
from tokenry.spec import Config

FULL = Config(
    roles={"bos_token": "<mask>", "image_token": "<pad>", "boi": "<s>"},
    model_max_length=9,
    padding_side="left",
    truncation_side="left",
    model_input_names=("input_ids",),
    chat_templates={"default": "{{ a }}\r\n", "tool_use": "{{ b }}"},
    chat_control_tokens=("<unk>",),
)


@pytest.fixture
def spec(folder):
    return load_spec(folder("tokenizer.json"))


def test_a_json_path_gets_one_file_that_the_reference_reads(folder, tmp_path, texts):
    source = folder("vocab.txt") / "vocab.txt"
    path = save_spec(load_spec(source), tmp_path / "OUT.JSON")
    assert list(tmp_path.iterdir()) == [path]
    saved, reference = (
        tokenizers.Tokenizer.from_file(str(path)),
        tokenizers.BertWordPieceTokenizer(str(source)),
    )
    assert [saved.encode(t).ids for t in texts] == [reference.encode(t).ids for t in texts]


@pytest.mark.parametrize("config", [Config(), FULL, Config(chat_templates={"default": "x"})])
def test_a_folder_gives_the_same_spec_back(spec, tmp_path, config):
    spec = replace(spec, config=config)
    assert load_spec(save_spec(spec, tmp_path / "new" / "model-1.5")) == spec


def test_transformers_reads_a_saved_folder(spec, tmp_path):
    from transformers import AutoTokenizer

    theirs = AutoTokenizer.from_pretrained(save_spec(replace(spec, config=FULL), tmp_path))
    assert (theirs.bos_token, theirs.eos_token, theirs.model_max_length) == ("<mask>", None, 9)
    assert (theirs.padding_side, theirs.chat_template) == ("left", FULL.chat_templates)


def test_one_existing_file_stops_the_whole_folder(spec, tmp_path):
    (tmp_path / "tokenizer_config.json").write_text('{"model_max_length": 3}')
    with pytest.raises(FileError, match=r"tokenizer_config\.json' already exists"):
        save_spec(spec, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["tokenizer_config.json"]
    assert load_spec(save_spec(spec, tmp_path, force=True)) == spec


def test_older_settings_in_the_folder_do_not_change_what_was_saved(spec, folder):
    path = folder(
        special_tokens_map={"eos_token": "<s>"},
        added_tokens={"<x>": 400},
        config={"model_type": "llama"},
    )
    assert load_spec(save_spec(spec, path)) == spec


@pytest.mark.parametrize("name", ["chat_template.jinja", "additional_chat_templates/rag.jinja"])
def test_another_tokenizers_chat_template_is_not_adopted(spec, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{{ theirs }}")
    with pytest.raises(FileError, match=name.partition("/")[0]):
        save_spec(spec, tmp_path, force=True)


@pytest.mark.parametrize("name", ["out.gguf", "out.BPE", "vocab.txt"])
def test_the_name_of_another_format_is_refused(spec, tmp_path, name):
    with pytest.raises(ConversionError, match="not written"):
        save_spec(spec, tmp_path / name)
    assert not list(tmp_path.iterdir())
