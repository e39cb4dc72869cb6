"""vLLM gives the same results in our mode as by default. `make test-vllm` runs these on the CPU."""

import copy
import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import Random

import pytest
import transformers
from vllm import SamplingParams
from vllm.config import DeviceConfig, VllmConfig
from vllm.engine.arg_utils import EngineArgs
from vllm.plugins import load_general_plugins
from vllm.renderers import ChatParams, TokenizeParams
from vllm.renderers.registry import renderer_from_config
from vllm.tokenizers import TokenizerLike, get_tokenizer
from vllm.tokenizers.hf import get_cached_tokenizer, maybe_make_thread_pool
from vllm.v1.engine import EngineCoreRequest
from vllm.v1.engine.detokenizer import FastIncrementalDetokenizer, IncrementalDetokenizer
from vllm.v1.structured_output.backend_guidance import GuidanceBackend
from vllm.v1.structured_output.backend_types import StructuredOutputOptions
from vllm.v1.structured_output.backend_xgrammar import XgrammarBackend

from tokenry.adapters.transformers.encoding import Encoding
from tokenry.adapters.vllm.tokenizer import served

pytestmark = pytest.mark.filterwarnings("error::tokenry.TokenryWarning")

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELS = [
    *(SMOLLM, "openai-community/gpt2", "google-t5/t5-small"),
    *("FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2"),
]
TEXT = "Hello <new> World</s> [SEP]<|im_end|> café 🙂 人人生而自由"
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": TEXT}]},
    {"role": "assistant", "content": "Voilà."},
    {"role": "user", "content": "Again"},
]


@cache
def tokenizers_of(model):
    """Our tokenizer and the default one, which tests share."""
    load_general_plugins()
    return get_tokenizer(model, tokenizer_mode="tokenry"), get_tokenizer(model)


def config_of(mode, model=SMOLLM, **options):
    model = EngineArgs(model, tokenizer_mode=mode, **options).create_model_config()
    return VllmConfig(model_config=model, device_config=DeviceConfig("cpu"))


def renderer_of(mode, model=SMOLLM, **options):
    return renderer_from_config(config_of(mode, model, **options))


@pytest.fixture(scope="module")
def renderers():
    return renderer_of("tokenry"), renderer_of("auto")


def is_ours(tokenizer):
    return isinstance(tokenizer("a").encodings[0], Encoding)


def chat_ids(renderer, **options):
    params = ChatParams(chat_template_kwargs={"add_generation_prompt": True, **options})
    _, [prompt] = renderer.render_chat([copy.deepcopy(CHAT)], params)
    return prompt["prompt_token_ids"]


def test_without_the_flag_the_plugin_loads_no_engine_and_changes_no_tokenizer():
    program = f"""
import sys
from vllm.plugins import load_general_plugins
from vllm.tokenizers import get_tokenizer
load_general_plugins()
print(type(get_tokenizer({SMOLLM!r})("a").encodings[0]).__module__)
print(*sorted(name for name in sys.modules if name.startswith("tokenry.")))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    modules = "tokenry.adapters tokenry.adapters.vllm tokenry.errors tokenry.forking"
    assert output.splitlines()[-2:] == ["tokenizers", modules]


@pytest.mark.parametrize("model", MODELS)
def test_the_properties_of_the_protocol_match(model):
    ours, theirs = tokenizers_of(model)
    names = [name for name, member in vars(TokenizerLike).items() if isinstance(member, property)]
    assert "max_chars_per_token" in names
    for name in *names, "name_or_path":
        assert getattr(ours, name) == getattr(theirs, name), name
    for name in "__len__", "get_vocab", "get_added_vocab", "num_special_tokens_to_add":
        assert getattr(ours, name)() == getattr(theirs, name)(), name
    assert is_ours(ours) and not is_ours(theirs)


@pytest.mark.parametrize("model", MODELS)
def test_calls_match_over_random_arguments(model, random_text, comparison):
    ours, theirs = tokenizers_of(model)
    random, agree = Random(0), comparison(ours, theirs)
    for _ in range(400):
        texts = [
            random_text(random, ["[SEP]", "<|im_end|>"]) for _ in range(random.choice([1, 1, 2]))
        ]
        choices = {
            "add_special_tokens": random.random() < 0.5,
            "truncation": random.choice([None, False, True, "longest_first"]),
            "max_length": random.choice([None, 8, 16, 200]),
            "return_special_tokens_mask": True,
        }
        options = dict(random.sample(list(choices.items()), random.randint(0, 4)))
        agree("encode", *texts, **options)
        agree("__call__", *texts, **options)
        agree("__call__", texts, **options)
        agree("decode", theirs.encode(*texts), skip_special_tokens=random.random() < 0.5)
    assert agree.fewest_successes == 400


def test_the_inputs_of_a_prompt_have_look_ups_also_after_pickling():
    ours, theirs = (tokenizer(TEXT) for tokenizer in tokenizers_of(SMOLLM))
    for inputs in copy.copy(ours), ours, pickle.loads(pickle.dumps(ours)):
        assert (inputs, inputs.word_ids()) == (theirs, theirs.word_ids())
        assert (inputs.n_sequences, inputs.token_to_chars(3)) == (1, theirs.token_to_chars(3))


@pytest.mark.parametrize("options", [{}, {"tokenize": False}, {"sanitize_control_tokens": True}])
def test_chats_are_rendered_alike(renderers, options):
    ours, theirs = renderers
    assert chat_ids(ours, **options) == chat_ids(theirs, **options)
    assert type(ours) is type(theirs) and is_ours(ours.tokenizer)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"return_token_offsets": True},
        {"truncate_prompt_tokens": 9, "needs_detokenization": True},
        {"truncate_prompt_tokens": 9, "truncation_side": "right"},
    ],
)
def test_prompts_are_tokenized_alike(renderers, corpus, options):
    params = TokenizeParams(max_total_tokens=8192, **options)
    for text in TEXT, *corpus("english")[:20], *corpus("code")[:20]:
        ours, theirs = (one.tokenize_prompt({"prompt": text}, params) for one in renderers)
        assert ours == theirs


def test_a_prompt_that_is_too_long_is_refused_alike(renderers):
    messages = []
    for renderer in renderers:
        with pytest.raises(Exception, match="maximum context length") as caught:
            renderer.tokenize_prompt({"prompt": TEXT}, TokenizeParams(max_total_tokens=9))
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def streamed(tokenizer, prompt, ids, **options):
    request = EngineCoreRequest(
        "request", prompt, None, SamplingParams(**options), None, 0.0, None, None, None
    )
    detokenizer = IncrementalDetokenizer.from_new_request(tokenizer, request)
    assert isinstance(detokenizer, FastIncrementalDetokenizer)
    return [
        (detokenizer.update([id], False), detokenizer.get_next_output_text(False, True))
        for id in ids
    ]


@pytest.mark.parametrize("model", MODELS)
def test_the_detokenizer_streams_the_same_text(model, random_text):
    ours, theirs = tokenizers_of(model)
    random = Random(1)
    for _ in range(200):
        ids = [*theirs.encode(random_text(random, most=30) + TEXT), len(theirs) + 5]
        cut = random.randrange(len(ids))
        options = {"skip_special_tokens": random.random() < 0.5, "stop": ["the", "Wor"]}
        options["spaces_between_special_tokens"] = random.random() < 0.5
        arguments = ids[:cut], ids[cut:]
        assert streamed(ours, *arguments, **options) == streamed(theirs, *arguments, **options)


@pytest.mark.parametrize("backend_class", [XgrammarBackend, GuidanceBackend])
def test_structured_outputs_allow_the_same_tokens(backend_class):
    schema = json.dumps({"type": "object", "properties": {"city": {"type": "string"}}})
    masks = []
    for tokenizer in tokenizers_of(SMOLLM):
        backend = backend_class(config_of("auto"), tokenizer, len(tokenizer))
        grammar = backend.compile_grammar(StructuredOutputOptions.JSON, schema)
        assert grammar.accept_tokens("request", tokenizer.encode('{"city": "Zü'))
        mask = backend.allocate_token_bitmask(1)
        grammar.fill_bitmask(mask, 0)
        masks.append(mask.tolist())
    assert masks[0] == masks[1]


def test_threads_share_one_tokenizer_with_no_pool(renderers):
    ours, theirs = (renderer.tokenizer for renderer in renderers)
    assert "Pool" in type(theirs).__name__ and "Pool" not in type(ours).__name__

    def call(tokenizer, length):
        return dict(tokenizer([TEXT * 3], ["pair"], truncation=True, max_length=length))

    lengths = [4 + number % 40 for number in range(4000)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda length: call(ours, length), lengths))
    finally:
        sys.setswitchinterval(interval)
    assert found == [call(theirs, length) for length in lengths]


CHANGES = {
    "add_tokens": lambda tokenizer: tokenizer.add_tokens("<new>"),
    "add_bos_token": lambda tokenizer: setattr(tokenizer, "add_bos_token", True),
}


@pytest.mark.parametrize("make_copy", [copy.copy, copy.deepcopy])
@pytest.mark.parametrize("change", CHANGES)
def test_a_copy_shares_the_backend_until_it_is_changed(make_copy, change):
    ours, theirs = tokenizers_of(SMOLLM)[0], transformers.AutoTokenizer.from_pretrained(SMOLLM)
    before, twin = ours.encode(TEXT), make_copy(ours)
    assert twin.backend_tokenizer is ours.backend_tokenizer
    CHANGES[change](twin)
    CHANGES[change](theirs)
    assert twin.encode(TEXT) == theirs.encode(TEXT) != before
    assert ours.encode(TEXT) == before
    restored = pickle.loads(pickle.dumps(twin))
    assert restored.encode(TEXT) == theirs.encode(TEXT) and is_ours(restored)


def test_a_class_with_steps_of_its_own_keeps_them_in_a_pool():
    vocab = {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "▁": 4, "a": 5, "b": 6, "▁a": 7}
    options = {"src_lang": "eng_Latn", "tgt_lang": "fra_Latn"}
    theirs = transformers.NllbTokenizer(vocab=vocab, merges=[("▁", "a")], **options)
    ours = maybe_make_thread_pool(copy.copy(served(get_cached_tokenizer(copy.deepcopy(theirs)))))
    assert ours("a b", text_target="b a") == theirs("a b", text_target="b a")
    assert "Pool" in type(ours).__name__ and is_ours(ours)


@pytest.fixture
def deepseek(real, tmp_path):
    """A model without weights, for which vLLM has a mode of its own."""
    config = {"model_type": "deepseek_v3", "architectures": ["DeepseekV32ForCausalLM"]}
    (tmp_path / "config.json").write_text(json.dumps(config | {"index_topk": 2048}))
    shutil.copyfile(real("deepseek"), tmp_path / "tokenizer.json")
    return str(tmp_path)


def test_a_model_with_a_mode_of_its_own_needs_ours_that_builds_on_it(deepseek):
    with pytest.raises(NotImplementedError, match="pass --tokenizer-mode tokenry-deepseek_v32"):
        renderer_of("tokenry", deepseek)
    ours, theirs = renderer_of("tokenry-deepseek_v32", deepseek), renderer_of("auto", deepseek)
    assert chat_ids(ours) == chat_ids(theirs)
    assert type(ours) is type(theirs) and is_ours(ours.tokenizer)


def test_a_model_with_a_mode_that_we_lack_needs_tokenry_hf(tmp_path):
    """vLLM knows Mistral's models by the names of their files."""
    tokenizers_of(SMOLLM)[1].save_pretrained(tmp_path)
    transformers.AutoConfig.from_pretrained(SMOLLM, tie_word_embeddings=False).save_pretrained(
        tmp_path
    )
    for name in "consolidated.safetensors", "tekken.json":
        (tmp_path / name).touch()
    with pytest.raises(NotImplementedError, match=r"'mistral'.*--tokenizer-mode tokenry-hf"):
        renderer_of("tokenry", str(tmp_path))
    ours, theirs = renderer_of("tokenry-hf", str(tmp_path)), renderer_of("hf", str(tmp_path))
    assert chat_ids(ours) == chat_ids(theirs) and is_ours(ours.tokenizer)


@pytest.mark.parametrize("base", ["deepseek_v4", "deepseek_v41", "glm5_next"])
def test_other_modes_render_as_those_that_they_build_on(base):
    ours, theirs = renderer_of(f"tokenry-{base}"), renderer_of(base)
    assert chat_ids(ours) == chat_ids(theirs)
    assert type(ours) is type(theirs) and is_ours(ours.tokenizer)


def test_a_tokenizer_that_cannot_be_run_is_refused_by_name(tmp_path):
    load_general_plugins()
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(NotImplementedError, match=r"ByT5.*leave out --tokenizer-mode tokenry"):
        get_tokenizer(str(tmp_path), tokenizer_mode="tokenry")


def test_a_server_without_a_tokenizer_starts():
    assert renderer_of("tokenry", skip_tokenizer_init=True).tokenizer is None


def test_the_inputs_of_a_prompt_merge_with_a_dict():
    ours, theirs = (tokenizer(TEXT) for tokenizer in tokenizers_of(SMOLLM))
    extra = {"labels": [1]}
    assert ours | extra == theirs | extra
    assert extra | ours == extra | theirs
