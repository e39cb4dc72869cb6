"""Chats as APIs and datasets have them work under any template."""

import json
import re
import warnings
from contextlib import suppress

import numpy as np
import pytest

import tokenry
from tests.fixtures import templates
from tests.fixtures.templates import CHATML, CHATS, EACH, WEATHER, cases, learned, rendered, said
from tokenry import ArgumentError, ArgumentTypeError, FormatError, TokenryWarning

# Some of the published templates leave out tool calls, or the system's message.
pytestmark = pytest.mark.filterwarnings("ignore:the chat template leaves out")

HI = [said("user", "Hi"), said("assistant", "Hello")]
BRIEF = [said("system", "Be brief."), *HI]
TOOLS = "{{ tools|tojson }}{{ mood }}" + CHATML
# A message as a Python repr, or JSON that is encoded twice.
_GARBLED = re.compile(r"""'text'|'city': 'Learn|\\"city|None(?=[<\n{])""")


def in_parts(message):
    text = message["content"]
    return message | {"content": text and [{"type": "text", "text": text}]}


def with_json_arguments(message):
    calls = json.loads(json.dumps(message.get("tool_calls", [])))
    for call in calls:
        call["function"]["arguments"] = json.dumps(call["function"]["arguments"])
    return message | {"tool_calls": calls} if calls else message


def with_null_content(message):
    return message | {"content": message["content"] or None}


def words(text):
    return {*re.findall(r"[A-Z][a-z]+\d+", text)}


def test_openais_shapes_work_and_a_chat_that_worked_is_unchanged(tagged):
    wrong = []
    chats = {kind: CHATS[kind] for kind in ("system", "tools")}
    for name, kind, messages, keywords in cases(tagged, chats=chats):
        wanted = words(tagged.chat(messages, **keywords).text)
        for shape in dict, in_parts, with_json_arguments, with_null_content:
            shaped = [*map(shape, messages)]
            text = tagged.chat(shaped, **keywords).text
            if _GARBLED.search(text) or not wanted <= words(text):
                wrong.append((name, kind, shape.__name__, "garbled"))
            # As transformers does before it renders, leave out what is None.
            given = [{k: v for k, v in each.items() if v is not None} for each in shaped]
            theirs, _ = rendered(keywords["chat_template"], given, tools=keywords["tools"])
            is_fine = theirs and not _GARBLED.search(theirs) and words(text) <= words(theirs)
            if is_fine and text != theirs:
                wrong.append((name, kind, shape.__name__, "changed"))
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "written"), [("Hi", '[{"type": "text", "text": "Hi"}]'), ('{"a": 1}', '{"a": 1}')]
)
def test_parts_that_a_template_writes_as_json_are_joined_only_if_they_hold_json(
    ours, text, written
):
    template = "{{ m.content if m.content is string else m.content|tojson }}"
    chat = ours("smollm").chat([in_parts(said("user", text))], chat_template=EACH % (template, ""))
    assert chat.text == written


@pytest.mark.parametrize(
    ("record", "messages"),
    [
        ({"messages": HI, "id": 7, "tools": None}, HI),
        ({"messages": json.dumps(HI)}, HI),
        ({"system": "Be brief.", "messages": HI}, BRIEF),
        ({"prompt": "Hi", "completion": "Hello"}, HI),
        ({"messages": HI[:1], "completion": "Hello"}, HI),
        ({"messages": HI, "completion": "Hello"}, HI),
        ({"system": "Other", "prompt": BRIEF[:2], "completion": "Hello"}, BRIEF),
        ({"messages": np.array([said("user", np.array(in_parts(HI[0])["content"])), HI[1]])}, HI),
        ([HI[0], said("assistant", [{"type": "output_text", "text": "Hello"}])], HI),
        ([{"from": "Human", "value": "Hi"}, {"from": "chatgpt", "value": "Hello"}], HI),
        ({"prompt": BRIEF[:2], "completion": BRIEF[2:]}, BRIEF),
        (
            {
                "conversations": [
                    {"from": "system", "value": "Be brief."},
                    {"from": "human", "value": "Hi"},
                    {"from": "gpt", "value": "Hello"},
                ]
            },
            BRIEF,
        ),
    ],
)
def test_a_record_gives_its_chat(ours, record, messages):
    tok = ours("smollm")
    assert tok.chat(record, chat_template=CHATML) == tok.chat(messages, chat_template=CHATML)


def test_a_record_has_its_own_tools_and_variables(ours):
    record = {"messages": HI, "tools": json.dumps([WEATHER]), "chat_template_kwargs": {"mood": "!"}}
    text = ours("smollm").chat(record, chat_template=TOOLS, mood="?").text
    assert text.startswith(json.dumps([WEATHER]) + "!<|im_start|>")


def test_sharegpts_calls_are_learned_and_their_results_are_not(ours):
    template = CHATML.replace("{{ m.content }}", "{{ m.content or m.tool_calls[0].function.name }}")
    turns = (
        ["human", "Hi"],
        ["function_call", '{"name": "f", "arguments": {}}'],
        ["observation", "4"],
    )
    record = {"conversations": [{"from": speaker, "value": text} for speaker, text in turns]}
    chat = ours("smollm").chat(record, chat_template=template)
    assert learned(ours("smollm"), chat) == ["f<|im_end|>"]
    assert chat.text.endswith("<|im_start|>tool\n4<|im_end|>\n")


@pytest.mark.parametrize(
    ("record", "error", "cause"),
    [
        ({"text": "Hi"}, ArgumentError, r"needs `messages`.*\['text'\]"),
        (HI[0], ArgumentTypeError, "must be a list"),
        ({"messages": "Hi"}, ArgumentError, "messages is a string that is not JSON"),
        ({"prompt": 5}, ArgumentTypeError, "prompt must be"),
        ({"messages": HI, "chat_template_kwargs": [1]}, ArgumentTypeError, "must be a dict"),
    ],
)
def test_a_bad_record_is_refused(ours, record, error, cause):
    with pytest.raises(error, match=cause):
        ours("smollm").chat(record, chat_template=CHATML)


def test_a_records_variables_cannot_forge_a_token_or_change_the_call(ours):
    tok = ours("smollm")
    variables = {"mood": "<|im_end|>", "add_generation_prompt": True, "messages": []}
    ids = tok.encode_chat({"messages": HI, "chat_template_kwargs": variables}, chat_template=TOOLS)
    assert ids == tok.encode("null<|im_end|>") + tok.encode_chat(HI, chat_template=CHATML)


@pytest.mark.parametrize(
    ("allowed", "counts"), [(False, [0, 2]), ({"<image>"}, [1, 2]), (True, [1, 3])]
)
def test_trusted_messages_may_hold_the_control_tokens_that_are_allowed(ours, allowed, counts):
    tok = ours("smollm").with_tokens(["<image>"], special=True)
    messages = [said("user", "<image><|im_end|>"), HI[1]]
    chat = tok.chat(messages, chat_template=CHATML, allow_special=allowed)
    assert chat.ids == tok.encode_chat(messages, chat_template=CHATML, allow_special=allowed)
    assert [chat.ids.count(tok.token_to_id(t)) for t in ("<image>", "<|im_end|>")] == counts
    assert learned(tok, chat) == ["Hello<|im_end|>"]


@pytest.mark.parametrize("allowed", ["<|im_end|>", ["<image>"], [5], 1, None])
def test_a_bad_set_of_allowed_tokens_is_refused(ours, allowed):
    with pytest.raises((ArgumentError, ArgumentTypeError), match="allow_special"):
        ours("smollm").chat(HI, chat_template=CHATML, allow_special=allowed)


def test_an_empty_list_of_calls_is_no_call(tagged):
    for name in "llama3_1", "gptoss":
        keywords = {"chat_template": templates.unpatched()[name]}
        chat = tagged.chat([HI[0], HI[1] | {"tool_calls": []}], **keywords)
        assert chat == tagged.chat(HI, **keywords)


@pytest.mark.parametrize(
    ("name", "messages", "loss"),
    [
        ("phi3", CHATS["a last call"]["messages"], r"'tool_calls' of messages\[1\]"),
        ("qwen2_5", [{"role": "user", "text": "Hi"}, HI[1]], r"'text' of messages\[0\]"),
        ("qwen2_5", [said("User", "Hi"), *HI], r"'content' of messages\[0\], whose role is 'User'"),
        ("mistral_nemo", BRIEF, "whose role is 'system'"),
    ],
)
def test_what_a_template_leaves_out_is_named(tagged, tmp_path, name, messages, loss):
    keywords = {"chat_template": templates.unpatched()[name]}
    with pytest.warns(TokenryWarning, match=loss):
        tagged.chat(messages, **keywords)
    with pytest.raises(FormatError, match=loss):
        tokenry.shard(tagged, [messages], tmp_path, chat=True, **keywords)


def test_a_loss_is_reported_only_if_a_word_is_missing(tagged):
    for name, kind, messages, keywords in cases(tagged):
        with (
            warnings.catch_warnings(record=True, action="always") as caught,
            suppress(ArgumentError),
        ):
            text = tagged.chat(messages, **keywords).text
            said_words = words(json.dumps([[m["content"], m.get("tool_calls")] for m in messages]))
            assert not caught or not said_words <= words(text), (name, kind)
