"""The public interface, on textbook examples and on inputs that trip other tokenizers."""

import copy
import json
import multiprocessing
import pickle
import random
import subprocess
import sys
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

import tokenry
from tests.fixtures import ranks
from tests.fixtures.references import reference
from tokenry import ArgumentError, ArgumentTypeError, DecodeError, EncodeError, FormatError


@pytest.fixture(scope="module")
def load(real):
    return cache(lambda name: tokenry.load(real(name), **ranks.OPTIONS.get(name, {})))


def spelled(tokens):
    return " ".join(token.text for token in tokens)


def spans(tok, text):
    return [token[1:4] for token in tok.tokenize(text, add_special_tokens=False)]


def small_file(folder, vocab, merges=()):
    path = folder / "tokenizer.json"
    model = {"type": "BPE", "vocab": vocab, "merges": merges}
    path.write_text(json.dumps({"version": "1.0", "model": model}))
    return path


class TestTextbook:
    def test_o200k_ids(self, load):
        ids = [11865, 8923, 11, 31211, 6177, 23919, 885, 220, 19427, 7633, 18887, 147065, 0]
        assert load("o200k").encode("Anyhow, she's seen Jane's 224123 flowers anyhow!") == ids

    def test_explain_shows_each_stage(self, load):
        stages = load("bert").explain("Hello how are U tday?")
        assert stages.normalized == "hello how are u tday?"
        assert stages.pieces == ["hello", "how", "are", "u", "tday", "?"]
        assert spelled(stages.tokens) == "hello how are u td ##ay ?"
        assert spelled(stages.templated) == "[CLS] hello how are u td ##ay ? [SEP]"
        assert load("bert").explain("Héllò hôw are ü?").normalized == "hello how are u?"

    def test_wordpiece(self, load):
        text = "Tokenization is essential first step for any NLP model."
        tokens = load("bert").tokenize(text, add_special_tokens=False)
        assert spelled(tokens) == "token ##ization is essential first step for any nl ##p model ."

    @pytest.mark.parametrize(("name", "count"), [("o200k", 28), ("cl100k", 33), ("gpt2", 36)])
    def test_spanish_takes_more_tokens(self, load, name, count):
        english = "In a deep bowl, mix the orange juice with the sugar, ginger, and nutmeg."
        spanish = (
            "En un recipiente hondo, mezclar el jugo de naranja con el azúcar, jengibre, "
            "y nuez moscada."
        )
        assert (load(name).count(english), load(name).count(spanish)) == (19, count)


class TestEncoding:
    @pytest.mark.parametrize("name", ["gpt2", "bert", "t5-model"])
    @pytest.mark.parametrize(("unit", "end"), [(" ", "x"), ("a", ""), ("1234567890", "")])
    def test_a_megabyte_of_one_thing(self, load, name, unit, end):
        text = unit * (1_000_000 // len(unit)) + end
        assert load(name).encode(text, add_special_tokens=False) == reference(name).encode(text)

    def test_a_lone_surrogate_is_a_replacement_character(self, load):
        tok, ids = load("gpt2"), reference("gpt2").encode("a\ufffdb\ufffd")
        assert tok.encode("a\ud800b\udcff") == tok("a\ud800b\udcff").input_ids == ids
        assert tok.explain("a\ud800").normalized == "a\ufffd"

    def test_any_bytes_come_back(self, load):
        tok, data = load("gpt2"), random.Random(0).randbytes(5000)
        assert tok.decode_bytes(tok.encode(data)) == data

    def test_a_byte_with_no_token_is_an_error_unless_skipped(self, load):
        with pytest.raises(EncodeError, match=r"U\+0004"):
            load("smollm").encode("a\x04b")
        assert load("smollm").encode("a\x04b", on_unknown="skip") == [81, 82]

    def test_chained_splitters(self, load):
        assert load("smollm").encode("a  1") == [81, 256, 33]

    @pytest.mark.parametrize(("name", "tokens"), [("xlmr", "▁Vi ẹ t"), ("xlmr-model", "▁Việt")])
    def test_each_format_follows_its_reference(self, load, name, tokens):
        text = unicodedata.normalize("NFD", "Việt")
        assert spelled(load(name).tokenize(text, add_special_tokens=False)) == tokens

    def test_an_added_token_inside_a_word(self, load):
        tok = load("t5").with_tokens(["abc"])
        assert tok.encode("my abcs", add_special_tokens=False) == [82, 32100, 3, 7]

    @pytest.mark.parametrize(
        ("name", "token"), [("gpt2", "<|endoftext|>"), ("t5", "</s>"), ("bert", "[SEP]")]
    )
    def test_plain_text_is_never_a_control_token(self, load, name, token):
        tok, text = load(name), f"a {token} b"
        id = tok.token_to_id(token)
        assert id not in tok.encode(text, add_special_tokens=False)
        for allowed in True, {token}:
            assert tok.encode(text, False, allowed) == reference(name).encode(text)
        assert id not in tok.encode_batch([text], add_special_tokens=False).ids

    def test_every_call_gives_the_same_ids(self, load, corpus):
        tok, texts = load("bert"), ["", *corpus("multilingual")[:30]]
        rows = [[101, *ids, 102] for ids in map(reference("bert").encode, texts)]
        assert tok.encode_batch(iter(texts)).tolist() == tok(texts).input_ids == rows
        assert tok.encode_batch(texts, offsets=True, threads=2).tolist() == rows
        assert [[token.id for token in tok.tokenize(text)] for text in texts] == rows
        assert list(map(tok.count, texts)) == list(map(len, rows))
        parts = [texts[1][start : start + 7] for start in range(0, len(texts[1]), 7)]
        assert [id for ids in tok.encode_parts(parts) for id in ids] == rows[1]

    @pytest.mark.parametrize("parts", [["one", " two", " three"], [*"one two three"]])
    def test_ids_of_parts_come_as_they_become_certain(self, load, parts):
        tok, waiting = load("gpt2"), iter(parts)
        assert next(tok.encode_parts(waiting)).tolist() == reference("gpt2").encode("one")
        assert "".join(waiting).endswith(" three")

    @pytest.mark.parametrize("call", ["encode_batch", "__call__"])
    def test_a_table_is_not_taken_for_its_column_names(self, load, call):
        pandas = pytest.importorskip("pandas")
        frame, call = pandas.DataFrame({"text": ["a", "b", "c"]}), getattr(load("gpt2"), call)
        for table in frame, frame.to_dict("list"):
            with pytest.raises(ArgumentTypeError, match="one of its columns"):
                call(table)
        assert load("gpt2").encode_batch(frame["text"]).tolist() == [[64], [65], [66]]

    def test_a_batch_is_rows_over_one_array(self, load):
        batch = load("gpt2").encode_batch(["a b", "", "c"], offsets=True)
        assert (len(batch), batch.bounds.tolist()) == (3, [0, 2, 2, 3])
        assert batch[-1].tolist() == [66] and np.shares_memory(batch[0], batch.ids)
        assert batch.offsets.tolist() == [[0, 1], [1, 3], [0, 1]]
        assert batch.words.tolist() == [0, 1, 0]
        assert pickle.loads(pickle.dumps(batch)).tolist() == [[64, 275], [], [66]]


class TestLoading:
    def test_two_tokens_on_one_id(self, tmp_path):
        with pytest.raises(FormatError, match="'a' and 'b'"):
            tokenry.load(small_file(tmp_path, {"a": 0, "b": 0}))

    def test_a_merge_of_unknown_tokens(self, tmp_path):
        with pytest.raises(FormatError, match="a z"):
            tokenry.load(small_file(tmp_path, {"a": 0}, ["a z"]))

    def test_gaps_in_the_ids_are_fine(self, tmp_path):
        tok = tokenry.load(small_file(tmp_path, {"a": 0, "b": 5}))
        assert (tok.encode("ab"), tok.vocab_size) == ([0, 5], 6)

    def test_half_a_file(self, tmp_path):
        path = small_file(tmp_path, {"a": 0})
        path.write_bytes(path.read_bytes()[:40])
        with pytest.raises(FormatError, match=r"tokenizer\.json"):
            tokenry.load(path)

    @pytest.mark.parametrize(
        ("content", "kind"),
        [("version https://git-lfs.github.com/spec/v1\n", "LFS"), ("<!DOCTYPE html>\n", "HTML")],
    )
    def test_another_kind_of_file(self, tmp_path, content, kind):
        (tmp_path / "tokenizer.json").write_text(content)
        with pytest.raises(FormatError, match=kind):
            tokenry.load(tmp_path / "tokenizer.json")

    def test_plain_calls_import_nothing_heavy(self, real):
        script = (
            f"import sys, tokenry; tokenry.load({str(real('bert'))!r})('a'); print(*sys.modules)"
        )
        modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
        assert not {"numpy", "regex", "jinja2"} & set(modules)


class TestSharing:
    @pytest.mark.parametrize("name", ["padding_side", "chat_template", "eos_id", "encode"])
    def test_no_attribute_can_be_set_or_deleted(self, load, name):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(load("bert"), name, "left")
        with pytest.raises(AttributeError, match="immutable"):
            delattr(load("bert"), name)

    def test_sixteen_threads_each_get_their_own_length(self, load, corpus):
        tok, texts = load("bert"), corpus("english")[:20]
        rows = list(map(reference("bert").encode, texts))

        def check(length):
            want = [[101, *ids[: length - 2], 102] for ids in rows]
            return all(tok(texts, max_length=length).input_ids == want for _ in range(10))

        with ThreadPoolExecutor(16) as pool:
            assert all(pool.map(check, range(4, 20)))

    # The test runner has threads of its own, so the batch's are looked for directly.
    @pytest.mark.filterwarnings("error", "ignore:.*is multi-threaded:DeprecationWarning")
    def test_fork_after_a_batch(self, load, corpus, capfd):
        tok, texts, before = load("gpt2"), corpus("english") * 4, {*threading.enumerate()}
        ids = tok.encode_batch(texts, threads=2).ids
        assert {*threading.enumerate()} <= before
        child = multiprocessing.get_context("fork").Process(
            target=lambda: np.testing.assert_equal(tok.encode_batch(texts, threads=2).ids, ids),
            daemon=True,
        )
        child.start()
        child.join(30)
        assert (child.exitcode, capfd.readouterr().err) == (0, "")

    @pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "mistral"])
    def test_a_pickle_gives_the_same_tokenizer(self, load, name):
        tok, text = pickle.loads(pickle.dumps(load(name))), "Pickled   déjà vu ------- 🙂"
        assert tok.spec == load(name).spec
        assert tok.encode(text, add_special_tokens=False) == reference(name).encode(text)
        assert copy.deepcopy(tok) is tok

    def test_a_later_pickle_format_asks_for_an_upgrade(self, load):
        unpickle, (version, packed) = load("bert").__reduce__()
        with pytest.raises(FormatError, match="upgrade"):
            unpickle(version + 1, packed)


class TestDecoding:
    @pytest.mark.parametrize("id", [50257, -1, -100, 2**70])
    def test_an_id_outside_the_vocabulary_is_named(self, load, id):
        tok = load("gpt2")
        for call in tok.stream().step, tok.id_to_token, lambda id: tok.decode([64, id]):
            with pytest.raises(DecodeError, match=str(id)):
                call(id)

    def test_an_added_token_decodes_to_itself(self, load):
        tok = load("gpt2").with_tokens(["đem"])
        assert tok.decode(tok.encode("đem")) == tok.decode([50257]) == "đem"

    @pytest.mark.parametrize("name", ["mistral", "mistral-json"])
    def test_a_bad_byte_spoils_no_neighbour(self, load, name):
        assert load(name).decode([198, 172, 131, 28708]) == "é\ufffda"

    def test_a_prompt_may_end_inside_an_emoji(self, load):
        assert load("gpt2").stream([5303, 30325]).step(232) == "😊"

    @pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "mistral"])
    def test_a_streams_steps_join_up_to_the_decoded_text(self, load, name):
        tok, rng = load(name), random.Random(name)
        for _ in range(50):
            ids = [rng.randrange(rng.choice([300, 30000])) for _ in range(20)]
            stream = tok.stream()
            assert "".join(map(stream.step, ids)) + stream.flush() == tok.decode(ids)
        *prompt, last = tok.encode("hello world", add_special_tokens=False)
        stream = tok.stream(prompt)
        assert stream.step(last) + stream.flush() == " world"


class TestOffsets:
    def test_after_removed_characters(self, load):
        assert spans(load("xlmr"), "\x01\x01hello world")[-1] == ("▁world", 8, 13)

    def test_a_composed_letter_covers_its_accent(self, load):
        assert ("Ã©", 3, 5) in spans(load("modernbert"), "cafe\u0301 x")

    def test_a_mark_that_composing_passes_over_keeps_its_place(self, load):
        tokens = spans(load("modernbert"), "\xe1\u0331")
        assert [token[1:] for token in tokens] == [(0, 1), (1, 2), (1, 2)]

    def test_each_byte_token_covers_its_emoji(self, load):
        assert [span[1:] for span in spans(load("gpt2"), "a🙂")] == [(0, 1), (1, 2), (1, 2)]

    def test_a_prefix_space_after_an_added_token(self, real, tmp_path):
        file = json.loads(real("roberta").read_bytes())
        file["pre_tokenizer"]["add_prefix_space"] = file["post_processor"]["add_prefix_space"] = (
            True
        )
        (tmp_path / "tokenizer.json").write_text(json.dumps(file))
        tok = tokenry.load(tmp_path).with_tokens(["<d>"])
        assert spans(tok, "<d>BMS")[1] == ("ĠB", 3, 4)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda tok: tok.encode(None), ArgumentTypeError, "NoneType"),
        (lambda tok: tok.encode(["a"]), ArgumentTypeError, "encode_batch"),
        (lambda tok: tok.encode("a", "b"), ArgumentTypeError, "add_special_tokens"),
        (lambda tok: tok.encode(b"\xff"), EncodeError, "0xFF"),
        (lambda tok: tok.encode("a", allow_special="all"), ArgumentTypeError, "allow_special"),
        (lambda tok: tok.encode("a", allow_special={"a"}), ArgumentError, "not a special token"),
        (lambda tok: tok.encode("a", on_unknown="drop"), ArgumentError, "on_unknown"),
        (lambda tok: tok.encode_batch("abc"), ArgumentTypeError, "list of texts"),
        (lambda tok: tok.encode_batch(["a", 1]), ArgumentTypeError, r"texts\[1\]"),
        (lambda tok: tok.encode_batch(["a"], threads=0), ArgumentError, "threads"),
        (lambda tok: tok.tokenize(5), ArgumentTypeError, "int"),
        (lambda tok: tok.explain(b"a"), ArgumentTypeError, "bytes"),
        (lambda tok: tok.decode("abc"), ArgumentTypeError, "str"),
        (lambda tok: tok.decode([1.5]), ArgumentTypeError, "not an integer"),
        (lambda tok: tok.token_to_id(5), ArgumentTypeError, "int"),
        (lambda tok: tokenry.Tokenizer("gpt2"), ArgumentTypeError, "tokenry.load"),
    ],
)
def test_a_mistake_is_named(load, call, error, message):
    with pytest.raises(error, match=message):
        call(load("bert"))
