"""A load from the cache folder gives what reading the source again would."""

import json
import os
import pickle
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from threading import Thread

import pytest

import tokenry
from tests.engine import random_specs
from tests.fixtures.systems import posix
from tokenry import Tokenizer, formats
from tokenry.formats import load_spec

pytestmark = pytest.mark.filterwarnings("ignore:the vocabulary has")
TEXTS = ["The cat isn't naïve, 日本語 12345", "  hello\n\tworld <s> ", ""]


def behaviour(tok, texts=TEXTS):
    options = {"allow_special": True, "on_unknown": "skip"}
    ids = [tok.encode(text, **options) for text in texts]
    stream = tok.stream()
    return (
        ids,
        tok.encode_batch(texts, on_unknown="skip").tolist(),
        [tok.explain(text, **options) for text in texts],
        tok.decode_batch(ids, skip_special_tokens=False),
        [stream.step(id) for id in ids[0]],
        (tok.vocab_size, tok.special_tokens, tok.bos_id, tok.eos_id, tok.pad_id, tok.unk_id),
        tok.spec,
        tok._fingerprint,
    )


@pytest.fixture
def load_again(monkeypatch):
    """Loads a source twice, and gives the second tokenizer, for which nothing may be parsed."""

    def load(source, texts=TEXTS, **options):
        behaviour(tokenry.load(source, **options), texts)
        with monkeypatch.context() as patch:
            patch.delattr(formats, "load_spec")
            return tokenry.load(source, **options)

    return load


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "mistral", "deepseek", "t5-model"])
def test_a_real_tokenizer_behaves_as_when_it_is_compiled(real, corpus, load_again, name):
    texts = corpus("multilingual")[:20]
    compiled = Tokenizer(load_spec(real(name)))
    assert behaviour(load_again(real(name)), texts) == behaviour(compiled, texts)


@pytest.mark.parametrize("seed", range(60))
def test_a_random_tokenizer_behaves_as_when_it_is_compiled(load_again, tmp_path, seed):
    rng, path = Random(seed), tmp_path / "tokenizer.json"
    path.write_text(random_specs.tokenizer_json(rng), "utf-8")
    texts = [random_specs.text(rng, length) for length in (5, 20, 200)]
    assert behaviour(load_again(path, texts), texts) == behaviour(Tokenizer(load_spec(path)), texts)


@pytest.mark.parametrize("algorithm", ["entropy", "word", "char", "wordpiece", "unigram"])
def test_a_trained_tokenizer_behaves_as_before_it_was_saved(load_again, tmp_path, algorithm):
    trained = tokenry.train(TEXTS * 20, algorithm=algorithm, vocab_size=300)
    path = trained.save(tmp_path / "trained.json")
    assert behaviour(load_again(path))[:5] == behaviour(trained)[:5]


def test_patterns_without_an_automaton_are_kept_too(folder, load_again):
    path = folder("tokenizer.json") / "tokenizer.json"
    file = json.loads(path.read_bytes())
    replace = {"type": "Replace", "pattern": {"Regex": r"(\w)\1"}, "content": "x"}
    path.write_text(json.dumps(file | {"normalizer": replace, "decoder": replace}))
    assert behaviour(load_again(path)) == behaviour(Tokenizer(load_spec(path)))


def test_samples_and_chats_need_no_second_model(real, load_again):
    chat, path = [{"role": "user", "content": "Hi <|im_end|>"}], real("smollm")
    template = "{% for m in messages %}<|im_start|>{{ m.content }}<|im_end|>{% endfor %}"
    found = [
        (tok.sample(TEXTS[0], seed=1), tok.encode_chat(chat, chat_template=template))
        for tok in (load_again(path), Tokenizer(load_spec(path)))
    ]
    assert found[0] == found[1]


def test_a_later_load_imports_no_parser_and_no_compiler(folder):
    code = (
        "import sys, tokenry; tok = tokenry.load(sys.argv[1]); tok.decode(tok.encode('a'));"
        "tok.encode_batch(['a'], offsets=True); print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, folder("tokenizer.json")]
    first, second = ({*subprocess.check_output(command, text=True).split()} for _ in "12")
    compiling = {"msgspec", "tokenry.spec", "tokenry.formats", "tokenry.patterns"}
    slow = compiling | {"dataclasses", "numpy", "tokenry.arrow"}
    assert (compiling & first, slow & second) == (compiling, set())


def test_a_pickle_uses_the_tables_of_a_load(folder, monkeypatch):
    tok = tokenry.load(folder("tokenizer.json"))
    monkeypatch.delattr("tokenry.engine.compiling.lowering.lower")
    assert pickle.loads(pickle.dumps(tok)).encode(TEXTS[0]) == tok.encode(TEXTS[0])


def write(name, text, model):
    (model / name).parent.mkdir(exist_ok=True)
    (model / name).write_text(text)


def edit_in_place(model):
    """The size and the times stay as they were."""
    status = (path := model / "vocab.txt").stat()
    path.write_bytes(path.read_bytes().replace(b"hello", b"jello"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


CHANGES = {
    "content": edit_in_place,
    "settings": partial(write, "tokenizer_config.json", '{"do_lower_case": false}'),
    "no settings": lambda model: (model / "tokenizer_config.json").unlink(),
    "new file": partial(write, "added_tokens.json", '{"<x>": 65}'),
    "new template": partial(write, "additional_chat_templates/b.jinja", "b"),
    "better format": lambda model: tokenry.train(TEXTS).save(model / "tokenizer.json"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_the_source_is_noticed(folder, load_again, change):
    model = folder("vocab.txt", tokenizer_config={"do_lower_case": True, "model_max_length": 9})
    write("additional_chat_templates/a.jinja", "a", model)
    before = load_again(model).spec
    CHANGES[change](model)
    assert before != tokenry.load(model).spec == load_spec(model)


def test_options_are_told_apart(folder, load_again):
    path = folder("ranks.tiktoken") / "ranks.tiktoken"
    for pattern in r"\w+|\W", ".":
        for special in {"<s>": 300}, {"<s>": 301}:
            options = {"pattern": pattern, "special_tokens": special}
            assert load_again(path, **options).spec == load_spec(path, **options)
    with pytest.raises(TypeError, match="special_tokens"):
        tokenry.load(path, pattern=".", special_tokens=[("<s>", 301)])


def test_a_rank_files_companion_is_noticed(folder, load_again):
    path = folder("ranks.tiktoken") / "ranks.tiktoken"
    assert load_again(path, pattern=".").special_tokens == {}
    write("ranks.tiktoken.json", '{"pat_str": ".", "special_tokens": {"<s>": 300}}', path.parent)
    assert tokenry.load(path, pattern=".").special_tokens == {"<s>": 300}


def test_readers_look_at_the_disk_only_in_ways_that_note_a_fact():
    looks = re.compile(
        r"os\.(path|environ|listdir|scandir|stat)|\.(exists|is_file|is_dir|glob|iterdir)\(|\bopen\("
    )
    package = Path(formats.__file__).parent
    found = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if looks.search(path.read_text("utf-8"))
    }
    noting = {"finding/files.py", "finding/hub.py", "finding/hub_cache.py", "ranks/download.py"}
    assert found == noting | {"saving.py"}


def test_a_relative_path_follows_the_working_folder(folder, load_again, monkeypatch):
    for name in "vocab.txt", "tokenizer.json":
        monkeypatch.chdir(model := folder(name))
        assert load_again(".").spec == load_spec(model)


def test_a_deleted_source_is_an_error(folder, load_again):
    load_again(path := folder("tokenizer.json") / "tokenizer.json")
    path.unlink()
    with pytest.raises(tokenry.FileError, match="no such file"):
        tokenry.load(path)


@posix("named pipes")
def test_a_pipe_is_read_once_each_time(samples, tmp_path):
    (path := tmp_path / "tokenizer").write_bytes(samples["tokenizer.json"])
    specs = [tokenry.load(path).spec]
    path.unlink()
    os.mkfifo(path)
    for name in "tokenizer.model", "tokenizer.json":
        Thread(target=path.write_bytes, args=[samples[name]], daemon=True).start()
        specs.append(tokenry.load(path).spec)
    assert specs[0] == specs[2] != specs[1]


def test_a_load_that_warns_does_so_each_time(folder):
    settings = {"added_tokens_decoder": {"5000": {"content": "<x>"}}}
    model = folder("tokenizer.json", tokenizer_config=settings)
    for _ in range(2):
        with pytest.warns(UserWarning, match="does not fit"):
            tokenry.load(model)
