"""A transformers tokenizer behaves the same with Tokenry as its backend."""

import copy
import gc
import pickle
import runpy
import weakref
from functools import cache
from pathlib import Path
from random import Random

import datasets
import pytest
import sentencepiece
import tokenizers
import transformers
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec
from tokenizers import AddedToken, decoders, models, normalizers
from tokenizers.pre_tokenizers import ByteLevel

from tokenry import TokenryWarning
from tokenry.adapters.transformers import adapt, backend, from_pretrained, patch_transformers
from tokenry.adapters.transformers.encoding import Encoding
from tokenry.formats import tokenizer_json

REPOSITORIES = {
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "t5": "google-t5/t5-small",
    "smollm": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
TEXT = "Hello <new> World, tokenry</s> [SEP]<|im_end|> café"
FLAGS = (
    *("add_special_tokens", "split_special_tokens", "return_token_type_ids", "return_length"),
    *("return_attention_mask", "return_special_tokens_mask", "return_overflowing_tokens"),
)


@pytest.fixture(scope="module")
def load(real):
    """`load(name)` is an adapted tokenizer and a plain one, which tests share."""

    @cache
    def load(name):
        real(name)
        repository = REPOSITORIES[name]
        return from_pretrained(repository), transformers.AutoTokenizer.from_pretrained(repository)

    return load


@pytest.fixture
def small():
    """An adapted tokenizer and a plain one, which a test may change."""
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), "ĠW"]
    vocab = {token: id for id, token in enumerate(tokens)}
    plain = transformers.RobertaTokenizer(vocab=vocab, merges=[("Ġ", "W")])
    return adapt(copy.deepcopy(plain)), plain


def is_adapted(tokenizer):
    return isinstance(tokenizer("a").encodings[0], Encoding)


def random_call(random, random_text):
    split, size = random.random() < 0.2, random.choice([None, 1, 4])

    def sample():
        text = random_text(random, ["[SEP]", "<|im_end|>", "\x04"]) + "."
        return text.split() if split else text

    def batch():
        return [sample() for _ in range(size)] if size else sample()

    options = {flag: random.random() < 0.5 for flag in random.sample(FLAGS, 4)}
    options |= {"is_split_into_words": split, "padding_side": random.choice(["left", None])}
    options["padding"] = random.choice([False, True, "max_length"])
    options["truncation"] = random.choice([False, True, True, "only_first", "only_second"])
    options |= {"max_length": random.choice([16, 24]), "stride": random.choice([0, 0, 2])}
    if options["padding"]:
        options["pad_to_multiple_of"] = random.choice([None, 8])
        options["return_tensors"] = "np" if options["truncation"] else None
    return [batch() for _ in range(random.randint(1, 2))], options


def result(tokenizer, texts, options):
    try:
        output = tokenizer(*texts, **options, verbose=False)
    except BaseException as error:  # `tokenizers` raises a bare Exception, or panics
        assert any(word in str(error) for word in ("stride", "runcation")), error
        return None
    values = {key: getattr(value, "tolist", value.copy)() for key, value in output.items()}
    return values, output.n_sequences, [row.word_ids for row in output.encodings]


@pytest.mark.filterwarnings("ignore:.*max_length.*ignored")
@pytest.mark.parametrize("name", REPOSITORIES)
def test_calls_match_over_random_arguments(load, name, random_text, monkeypatch):
    ours, theirs = load(name)
    random, compared = Random(0), 0
    for _ in range(250):
        side = random.choice(["left", "right"])
        for tokenizer in ours, theirs:
            monkeypatch.setattr(tokenizer, "truncation_side", side)
        texts, options = random_call(random, random_text)
        if name == "t5" and options.get("return_overflowing_tokens"):
            # In later windows the reference forgets that T5's template gives a pair one type id.
            options["return_token_type_ids"] = False
        if expected := result(theirs, texts, options):
            assert result(ours, texts, options) == expected, (texts, options)
            compared += 1
    assert compared > 120


@pytest.mark.parametrize("name", REPOSITORIES)
def test_decoding_matches_over_random_arguments(load, name, random_text, comparison):
    ours, theirs = load(name)
    random, agree = Random(1), comparison(ours, theirs)
    for _ in range(300):
        ids = theirs.encode(random_text(random))
        ids.insert(random.randint(0, len(ids)), random.choice([0, 1, 500, 70_000, -100]))
        options = {"skip_special_tokens": random.random() < 0.5}
        agree("decode", ids, **options)
    assert agree.fewest_successes >= 200


@pytest.mark.parametrize("name", REPOSITORIES)
def test_tokens_match_also_where_they_are_unknown(load, name):
    ours, theirs = load(name)
    assert ours.tokenize(TEXT, "a ☃🧌 b", True) == theirs.tokenize(TEXT, "a ☃🧌 b", True)
    words = ["a", "b☃", "<unk>"]
    assert ours.tokenize(words, is_split_into_words=True) == theirs.tokenize(
        words, is_split_into_words=True
    )


@pytest.mark.parametrize("name", REPOSITORIES)
def test_offsets_and_look_ups_match_also_after_pickling(load, name):
    def look_ups(output):
        places = [(row, at) for row in range(len(output.encodings)) for at in range(12)]
        methods = "token_to_chars", "token_to_word", "char_to_token", "char_to_word"
        found = [[getattr(output, method)(*place) for place in places] for method in methods]
        spans = output.word_to_tokens(0, 1, 1), output.word_to_chars(0, 1)
        return found, spans, output.offset_mapping, output.sequence_ids(1), output.tokens(1)

    options = {"max_length": 20, "stride": 3, "truncation": "only_second", "padding": True}
    options |= {"return_overflowing_tokens": True, "return_offsets_mapping": True}
    context = "Tokenization is the essential first step for any model. " * 3
    ours, theirs = (one("Which step is first?", context, **options) for one in load(name))
    assert look_ups(ours) == look_ups(pickle.loads(pickle.dumps(ours))) == look_ups(theirs)


CHANGES = {
    "add_tokens": lambda t: t.add_tokens(["tokenry", AddedToken("<new>", single_word=True)]),
    "add_special_tokens": lambda t: t.add_special_tokens({"pad_token": "<new>"}),
    "add_bos_token": lambda t: setattr(t, "add_bos_token", True),
    "split_special_tokens": lambda t: setattr(t, "split_special_tokens", True),
    "a new stage": lambda t: setattr(t.backend_tokenizer, "normalizer", normalizers.Lowercase()),
    "in place": lambda t: setattr(t.backend_tokenizer.pre_tokenizer, "add_prefix_space", True),
    "a new decoder": lambda t: setattr(t.backend_tokenizer, "decoder", decoders.Fuse()),
    "other merges": lambda t: setattr(t.backend_tokenizer, "model", models.BPE(t.get_vocab(), [])),
    "through the backend": lambda t: t.backend_tokenizer.add_tokens(["tokenry"]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_takes_effect_and_leaves_copies_alone(small, change):
    def behaviour(tokenizer):
        output = tokenizer(TEXT, "pair", return_offsets_mapping=True)
        return dict(output), tokenizer.decode(output.input_ids, True), len(tokenizer)

    ours, theirs = small
    before, twin = behaviour(theirs), copy.deepcopy(ours)
    assert behaviour(ours) == before
    assert CHANGES[change](ours) == CHANGES[change](theirs)
    assert behaviour(ours) == behaviour(theirs) != before
    assert behaviour(twin) == before
    assert is_adapted(ours) and is_adapted(twin)


def test_a_change_through_a_reference_that_was_kept_is_seen(small):
    for tokenizer in small:
        tokenizer.backend_tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("a")])
        step = tokenizer.backend_tokenizer.normalizer[0]
        before = tokenizer(TEXT)
        step.prepend = "b"
    ours, theirs = small
    assert ours(TEXT) == theirs(TEXT) != before


def test_a_new_character_map_is_seen(small):
    def charsmap(rule):
        normalizer = sentencepiece.SentencePieceNormalizer(rule_name=rule)
        spec = NormalizerSpec.FromString(normalizer.serialized_normalizer_spec())
        return normalizers.Precompiled(spec.precompiled_charsmap)

    ours, theirs = small
    for rule in "nfkc", "nfkc_cf":
        for tokenizer in small:
            tokenizer.backend_tokenizer.normalizer = charsmap(rule)
        assert ours(TEXT) == theirs(TEXT)


def test_compiled_code_gets_the_real_backend(small):
    ours, theirs = small
    assert type(ours._tokenizer) is type(ours.backend_tokenizer) is tokenizers.Tokenizer
    stream, ids = decoders.DecodeStream(), ours.encode("café 🙂", add_special_tokens=False)
    assert "".join(stream.step(ours._tokenizer, id) or "" for id in ids) == "café 🙂"
    rebuilt = transformers.PreTrainedTokenizerFast(tokenizer_object=ours.backend_tokenizer)
    assert rebuilt.encode(TEXT) == theirs.encode(TEXT)
    assert ours.backend_tokenizer.definition.encode(TEXT).ids == theirs.encode(TEXT)


def test_a_tool_call_is_parsed_from_ids(load):
    ours, theirs = load("smollm")
    call = {"open": "<tool_call>", "close": "</tool_call>", "content": "json", "repeats": True}
    template = {
        "start_anchor": "<|im_start|>assistant\n",
        "fields": {"tool_calls": call, "content": {"close": "<|im_end|>", "content": "text"}},
    }
    ids = ours.encode('Voilà 🙂<tool_call>{"name": "add"}</tool_call><|im_end|>')
    prefix = ours.encode("<|im_start|>assistant\n")
    message = ours.parse_response(ids, template, prefix=prefix)
    assert message == theirs.parse_response(ids, template, prefix=prefix)
    assert message["tool_calls"] == [{"name": "add"}]


def test_a_new_tokenizer_can_be_trained_from_an_adapted_one(small):
    ours, theirs = (one.train_new_from_iterator(["abab ab"], 270) for one in small)
    assert ours.encode("abab") == theirs.encode("abab")


def test_an_adapted_tokenizer_is_freed(small):
    tokenizer = copy.deepcopy(small[0])
    reference = weakref.ref(tokenizer.backend_tokenizer)
    del tokenizer
    gc.collect()
    assert reference() is None


def test_a_template_may_change_in_every_call():
    vocab = {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "▁": 4, "a": 5, "b": 6, "▁a": 7}
    options = {"src_lang": "eng_Latn", "tgt_lang": "fra_Latn"}
    theirs = transformers.NllbTokenizer(vocab=vocab, merges=[("▁", "a")], **options)
    ours = adapt(copy.deepcopy(theirs))
    for language in "fra_Latn", "deu_Latn":
        ours.tgt_lang = theirs.tgt_lang = language
        assert ours("a b", text_target="b a") == theirs("a b", text_target="b a")


def test_clip_keeps_its_own_decoding(real):
    theirs, ours = (transformers.CLIPTokenizer.from_pretrained(real("clip-vocab")) for _ in "ab")
    ids = adapt(ours).encode("A photo of a cat")
    assert (ids, ours.decode(ids)) == (theirs.encode("A photo of a cat"), theirs.decode(ids))


def test_a_pickle_keeps_the_backend_and_added_tokens(small):
    ours, theirs = small
    for tokenizer in ours, theirs:
        tokenizer.add_tokens("tokenry")
    restored = pickle.loads(pickle.dumps(ours))
    assert is_adapted(restored)
    assert restored(TEXT) == theirs(TEXT)


def test_a_pickle_from_the_first_release_opens(small):
    class FirstBackend:
        def __reduce__(self):
            return backend.Backend, (theirs.backend_tokenizer,)

    _, theirs = small
    stored = copy.copy(theirs)
    stored._tokenizer = FirstBackend()
    restored = pickle.loads(pickle.dumps(stored))
    assert is_adapted(restored)
    assert restored(TEXT) == theirs(TEXT)


def test_saved_files_are_the_same_and_load_again(small, tmp_path):
    ours, theirs = small
    files = []
    for name, tokenizer in ("ours", ours), ("theirs", theirs):
        tokenizer.add_tokens("tokenry")
        files.append(
            [Path(file).read_bytes() for file in tokenizer.save_pretrained(tmp_path / name)]
        )
    assert files[0] == files[1]
    restored = from_pretrained(tmp_path / "ours")
    assert type(restored) is type(theirs)
    assert is_adapted(restored)
    assert restored(TEXT) == theirs(TEXT)


def test_chat_templates_match(load):
    ours, theirs = load("smollm")
    chat = [{"role": "user", "content": TEXT}]
    for options in {}, {"add_generation_prompt": True, "truncation": True, "max_length": 9}:
        assert ours.apply_chat_template(chat, **options) == theirs.apply_chat_template(
            chat, **options
        )


def test_a_dataset_is_mapped_in_two_processes_and_collated(load):
    ours, theirs = load("bert")
    texts = [TEXT[:length] for length in range(0, 40, 5)]
    dataset = datasets.Dataset.from_dict({"text": texts}).map(
        ours, input_columns="text", remove_columns="text", batched=True, num_proc=2
    )
    batch = transformers.DataCollatorWithPadding(ours, return_tensors="np")(list(dataset))
    assert {key: value.tolist() for key, value in batch.items()} == theirs(texts, padding=True)


def test_use_does_not_change_the_fingerprint_by_which_datasets_are_cached(small):
    ours, _ = small
    before = datasets.fingerprint.Hasher.hash(ours)
    ours(TEXT, return_offsets_mapping=True)
    assert datasets.fingerprint.Hasher.hash(ours) == before


def test_a_shallow_copy_follows_its_own_settings(small):
    ours, theirs = map(copy.copy, small)
    ours.truncation_side = theirs.truncation_side = "left"
    assert ours(TEXT, max_length=5) == theirs(TEXT, max_length=5) != small[0](TEXT, max_length=5)


def test_a_class_may_convert_encodings_in_its_own_way(small):
    class Counting(transformers.RobertaTokenizer):
        def _convert_encoding(self, encoding, **options):
            values, encodings = super()._convert_encoding(encoding, **options)
            return values | {"count": [len(encoding)]}, encodings

    ours, theirs = small
    ours.__class__ = theirs.__class__ = Counting
    assert ours([TEXT]) == theirs([TEXT])
    assert "count" in ours([TEXT])


@pytest.mark.parametrize("tensors", ["np", "pt"])
@pytest.mark.parametrize("texts", [TEXT, [TEXT, ""]])
def test_tensors_match_in_type_and_shape(small, tensors, texts):
    options = {"padding": True, "return_offsets_mapping": True, "return_length": True}
    ours, theirs = (
        {key: (type(it), it.dtype, it.tolist()) for key, it in output.items()}
        for output in (one(texts, return_tensors=tensors, **options) for one in small)
    )
    assert ours == theirs


def test_faulty_calls_fail_alike(small, comparison):
    agree = comparison(*small)
    for texts in [5], [b"a"], [["a"], "b"], [["a"], ["b", "c"]], [["a", 5]], [{"a"}]:
        agree("__call__", *texts)
    agree("__call__", ["a", "a b"], return_tensors="pt")
    agree("__call__", "a", return_tensors="paper")
    assert not agree.successes["__call__"]


def test_a_text_that_is_too_long_is_warned_of(small):
    for tokenizer in small:
        tokenizer.model_max_length = 5
        tokenizer(["a", TEXT])
    assert small[0].deprecation_warnings == small[1].deprecation_warnings != {}


@pytest.fixture
def patched(monkeypatch):
    """`AutoTokenizer` is patched, twice over, until the test ends."""
    auto = transformers.AutoTokenizer
    monkeypatch.setattr(auto, "from_pretrained", vars(auto)["from_pretrained"])
    patch_transformers()
    patch_transformers()
    return auto


def test_after_the_patch_auto_tokenizer_adapts_what_it_loads(small, patched, tmp_path):
    _, theirs = small
    theirs.save_pretrained(tmp_path)
    ours = patched.from_pretrained(tmp_path, model_max_length=7)
    assert is_adapted(ours) and not is_adapted(theirs)
    assert ours(TEXT, truncation=True) == theirs(TEXT, max_length=7)


@pytest.mark.parametrize("name", ["bert", "t5", "smollm"])
def test_a_second_load_compiles_nothing(load, monkeypatch, name):
    _, theirs = load(name)
    monkeypatch.delattr(tokenizer_json, "read")
    ours = from_pretrained(REPOSITORIES[name], local_files_only=True)
    assert is_adapted(ours) and ours(TEXT, TEXT) == theirs(TEXT, TEXT)
    assert ours(TEXT).word_ids() == theirs(TEXT).word_ids()
    assert ours.decode(ids := theirs.encode(TEXT)) == theirs.decode(ids)


def test_only_what_is_loaded_is_kept_in_the_cache_folder(small, monkeypatch, tmp_path):
    monkeypatch.setenv("TOKENRY_CACHE", str(tmp_path))
    _, theirs = small
    adapt(copy.deepcopy(theirs))(TEXT)
    assert not list(tmp_path.glob("compiled/*"))
    theirs.save_pretrained(tmp_path / "saved")
    ours = from_pretrained(tmp_path / "saved")
    kept = list(tmp_path.glob("compiled/*"))
    for tokenizer in ours, theirs:
        tokenizer.add_tokens(["<new>"])
    assert ours(TEXT) == theirs(TEXT)
    assert kept and list(tmp_path.glob("compiled/*")) == kept
    theirs.save_pretrained(tmp_path / "saved")
    assert from_pretrained(tmp_path / "saved")(TEXT) == theirs(TEXT)


def test_the_patch_leaves_what_is_not_supported_with_one_warning(patched, tmp_path):
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.warns(TokenryWarning, match="ByT5Tokenizer") as caught:
        tokenizer = patched.from_pretrained(tmp_path)
    assert [warning.filename for warning in caught] == [__file__]
    assert tokenizer(TEXT) == transformers.ByT5Tokenizer()(TEXT)


def test_what_is_not_supported_says_so(small):
    with pytest.raises(NotImplementedError, match="ByT5Tokenizer"):
        adapt(transformers.ByT5Tokenizer())
    ours, _ = small
    ours.backend_tokenizer.model.dropout = 0.1
    with pytest.raises(NotImplementedError, match="dropout"):
        ours("text")


def test_real_models_give_the_same_output_in_a_pipeline_and_a_stream(real, capsys):
    pytest.importorskip("torch")
    real("gpt2")  # skips if the hub cannot be reached
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/transformers_models.py"))
    outputs = []
    for load in from_pretrained, transformers.AutoTokenizer.from_pretrained:
        example["main"](load)
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]
    assert "POSITIVE" in outputs[0]
