"""A stranger's template is refused before it takes much time or memory, and honest ones are not."""

import itertools
import time
import tracemalloc

import pytest
from jinja2.defaults import DEFAULT_FILTERS, DEFAULT_NAMESPACE

from tests.fixtures.templates import CHATML, EACH, WEATHER, learned, rendered, said
from tokenry import ArgumentError, FormatError
from tokenry.inputs.chat import limits, templates, trials
from tokenry.inputs.chat.placeholders import Placeholders

HUGE = 3_000_000_000
CHAT = [said("user", "a"), said("assistant", "b")]
# `a` is a long text, `few` a short one, and `many` a long list. Each is within the limits.
START = "{% set a = 'a' * 500000 %}{% set few = 'a' * 20000 %}{% set many = [0] * 100000 %}"


def repeated(change, first="'a'", times=60):
    """A template that sets `n.x` again and again."""
    loop = "{% for i in range(TIMES) %}{% set n.x = CHANGE %}{% endfor %}"
    body = loop.replace("TIMES", str(times)).replace("CHANGE", change)
    return f"{{% set n = namespace(x={first}) %}}{body}"


EXPRESSIONS = [
    # Operators
    *(
        f"'a' * {HUGE}",
        f"{HUGE} * [0]",
        f"(0,) * {HUGE}",
        "9 ** (9 ** 9)",
        "a + a + a",
        "a ~ a ~ a",
    ),
    *(f"'%{HUGE}d' % 1", "'%.2000000000f' % 1.0", f"'%*d' % ({HUGE}, 1)", f"'%(()){HUGE}d' % {{}}"),
    *("('%(k)s' * 9999) % {'k': a}", "[a] * 9999", f"0x{'f' * 99999} // 3"),
    *(f"'%{HUGE:023}d' % 1", f"'{{:{HUGE:023}}}'.format(1)", f"'{{:{'०' * 13}{HUGE}}}'.format(1)"),
    # Filters
    *("a|title", "a|sort", "a|wordwrap(999999)"),
    *(f"'a'|center({HUGE})", f"'a'|center(width={HUGE})", f"1|center({HUGE})"),
    *(f"'a\nb'|indent({HUGE})", "('\n' * 9999)|indent(a, blank=true)", f"'%{HUGE}d'|format(1)"),
    *("a|replace('a', few)", "a|replace('', few)", "many|join(a)", "many|map('string')|join(a)"),
    *(f"[0]|batch({HUGE}, 0)|list", f"[0]|slice({HUGE})|list", f"1|round(-{HUGE})"),
    *(f"1.5|round({HUGE}, 'ceil')", "'a'|round(10, 'ceil')", "a|wordwrap(1)", "a|trim(a)"),
    *("few|wordwrap(1, wrapstring=a)", f"[[0]]|tojson(indent={HUGE})", "many|tojson(indent=a)"),
    *("many|tojson(separators=(a, a))", "{few: many}|pprint", "('<>' * 400000)|striptags"),
    *("([[0]] * 100000)|sum(start=[])", "range(0, 99999 * (2**61 - 1), 2**61 - 1)|unique|list"),
    *("few|sort(attribute='0,' * 9999 ~ 0)", "few|map(attribute='0.' * 99999 ~ 0)|list"),
    *("many|map('center', 900000)|list", "('f' * 99999)|int(base=16)", "a|list|map('center')|list"),
    # Tests
    *(f"'%{HUGE}d' is odd", f"'%{HUGE}d' is divisibleby 2", f"['%{HUGE}d']|select('even')|list"),
    # Methods, however they are reached
    *(f"'a'.{name}({HUGE})" for name in ("center", "ljust", "rjust", "zfill")),
    *(f"'a'['center']({HUGE})", f"('a'|attr('center'))({HUGE})", f"('a'|safe).center({HUGE})"),
    *(f"(['a']|map(attribute='center')|first)({HUGE})", "('\t' * 999).expandtabs(999999)"),
    *(
        "a.replace('a', few)",
        "a.join(few)",
        "a.translate({97: few})",
        "a.translate([few] * 1 + [''] * 96 + [few])",
    ),
    *(
        f"'{{:{HUGE}}}'.format(1)",
        "('{0}' * 9999).format(a)",
        "('{k}' * 9999).format_map({'k': a})",
    ),
    *(f"a.{name}('ab' ~ few)" for name in ("rfind", "rindex", "rsplit", "rpartition", "strip")),
    "([a] * 99999).count(a[1:] ~ 'b')",
    # Functions
    *("strftime_now('%999999Y' * 9999)", "range(2**60000, 2**60000 + 99999)|list"),
    *(
        f"{name}(range(0, 60000 * (2**61 - 1), 2**61 - 1)|batch(2))"
        for name in ("dict", "namespace")
    ),
]
# Each takes a tuple of 2⁶⁰ parts, which are all the same one.
READINGS = [
    *("dict([[n.x, 1]|select])", "[[1, n.x]|select]|urlencode"),
    *("n.x", "n", "n.x ~ ''", "n.x == n.x[::-1]", "n.x < n.x < n.x", "n.x in {}", "0 in n.x"),
    *(
        "{n.x: 0}|length",
        "{}[n.x]",
        "{}.get(n.x)",
        "{0: n.x}.items()",
        "'%s' % n.x",
        "n.x.count(0)",
    ),
    *("'{}'.format(n.x)", "n.x is eq n.x", "n.x is lower", "n.x is filter", "raise_exception(n.x)"),
    *("[0]|map(n.x)|list", "[n.x]|select('in', {})|list", "n.x|map('string')|list"),
    *(f"n.x|{name}" for name in ("string", "tojson", "join", "sort", "max", "unique", "urlencode")),
]
LOOP = "{% for i in range(99999) %}"
GREEDY = [
    *(f"{START}{{{{ {expression} }}}}" for expression in EXPRESSIONS),
    *(repeated("(n.x, n.x)") + f"{{{{ {reading} }}}}" for reading in READINGS),
    # Values that double
    *map(repeated, ["n.x + n.x", "n.x ~ n.x", "[n.x, n.x]|join", "'%s%s' % (n.x, n.x)"]),
    *(repeated("n.x + n.x", "[0]"), repeated("n.x * n.x", "3"), repeated("n.x|tojson")),
    repeated("(n.x,)", times=99999) + "{{ {n.x: 0} }}",
    repeated("[n.x]", "[0] * 200000", 400) + "{{ n.x|tojson(indent=0) }}",
    # Many values, each within the limit
    *(
        START + repeated(f"[n.x, {value}]", times=99999)
        for value in ["a ~ i", "a.upper()", "many[1:]", "many + [i]", "many|list", "many.copy()"]
    ),
    START + repeated("[n.x, (a ~ ' b').split()[0]]", times=99999),
    START + "{% macro f() %}{{ f(*a) }}{{ varargs }}{% endmacro %}{{ f() }}",
    START + "{% set x %}" + LOOP + "{{ many }}{% endfor %}{% endset %}",
    START + LOOP + "{{ a }}{% endfor %}",
]
SLOW = [
    *(
        START + LOOP + f"{{% if {test} %}}{{% endif %}}{{% endfor %}}"
        for test in ["'ab' in a", "1 in many", "a.count('aa')", "many|max", "a is lower"]
    ),
    START + LOOP + "{% for x in many if x %}{% endfor %}{% endfor %}",
    "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(60) }}",
    "{% for i in [0, 0] recursive %}{{ loop([0, 0]) if loop.depth < 60 }}{% endfor %}",
    "".join(
        f"{{% block b{n} %}}{{{{ self.b{n + 1}() * 0 ~ self.b{n + 1}() * 0 }}}}{{% endblock %}}"
        for n in range(40)
    )
    + "{% block b40 %}{% endblock %}",
    START + "{% set x %}" + LOOP + "{{a}}" * 14000 + "{% endfor %}{% endset %}",
    "{{ ([0] * 1000000)|map(attribute='a')|map('d')|map('d')|map('d')|map('d')|first }}",
    # Slow to compile
    "{{ [" + "x," * 60000 + "] }}",
    "".join(f"{{{{ v{n} }}}}" for n in range(2000)),
    "{{ 0 }}" * 20000,
    "{{ " + "9" * 5000 + " }}",
    "".join(f"{{% set v{n} = 0 %}}" for n in range(2000)),
]


def refusal(call):
    """The error of a call, which must come within a few seconds."""
    start = time.thread_time()
    with pytest.raises((ArgumentError, FormatError)) as caught:
        call()
    assert time.thread_time() - start < 15
    return str(caught.value)


def last_words(template):
    return template.removeprefix(START)[-60:]


@pytest.mark.parametrize("template", GREEDY + SLOW, ids=last_words)
def test_a_costly_template_is_refused(ours, template):
    tok = ours("gpt2")
    assert "past the limit" in refusal(lambda: tok.encode_chat(CHAT, chat_template=template))


@pytest.mark.parametrize("value", ["a ~ i", "many[1:]", "namespace(wide)"])
def test_values_that_pile_up_are_refused_in_time(ours, value):
    tok, wide = ours("gpt2"), dict.fromkeys(map(str, range(9999)))
    template = START + repeated(f"[n.x, {value}]", times=99999)
    tok.encode_chat(CHAT, chat_template=CHATML)
    tracemalloc.start()
    try:
        with pytest.raises(ArgumentError, match="past the limit"):
            tok.encode_chat(CHAT, chat_template=template, wide=wide)
        assert tracemalloc.get_traced_memory()[1] < 120e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (f"{{{{ lipsum({HUGE}) }}}}", "undefined"),
        ("{{ 'a'|urlize }}", "No filter"),
        (f"{{{{ 'a'.encode().center({HUGE}) }}}}", "unsafe"),
        (f"{{{{ (1).to_bytes({HUGE}, 'big') }}}}", "unsafe"),
        ("{{ {}.fromkeys('a') }}", "unsafe"),
        ("{{ ('a'|safe).striptags() }}", "unsafe"),
        ("{{ {0: 0}.keys() - [] }}", "not a number"),
        (f"{{{{ '{{:{{}}}}'.format(1, {HUGE}) }}}}", "nests fields"),
        (f"{{% autoescape 1|center({HUGE}) %}}{{% endautoescape %}}", "autoescape"),
        ("{% include 'a' %}", "other templates"),
        ("{{ raise_exception('a' * 999999) }}", "aaa"),
        (repeated("n.x|select", times=99999) + "{{ raise_exception(n.x|list) }}", "a"),
    ],
)
def test_what_has_no_bound_is_not_offered(ours, template, cause):
    assert cause in refusal(lambda: ours("gpt2").encode_chat(CHAT, chat_template=template))


@pytest.mark.parametrize(
    "expression",
    [
        *("raise_exception.func_globals", "strftime_now['func_globals']", "dict.func_closure"),
        *("namespace|attr('func_code')", "[raise_exception]|map(attribute='func_globals')|first"),
        *("'{0.func_globals.json}'.format(raise_exception)", "'a'.upper.func", "cycler.next"),
    ],
)
def test_a_function_does_not_show_its_insides(ours, expression):
    template = f"{{{{ ({expression}).anything }}}}"
    assert "unsafe" in refusal(lambda: ours("gpt2").encode_chat(CHAT, chat_template=template))


@pytest.mark.parametrize("filler", ["' ' * 200000", "'1' * 200000", "'a ' * 100000"])
def test_no_mask_is_sought_in_a_huge_header(ours, filler):
    template = f"{{% for m in messages %}}{{{{ m.content }}}}{{{{ {filler} }}}}!{{% endfor %}}"
    assert "no mask" in refusal(lambda: ours("gpt2").chat(CHAT, chat_template=template))


def with_header(header, before=""):
    """A template that writes something before the header, but not in a trial chat."""
    extra = f"{{% if messages[0].content == 'a' %}}{before}{{% endif %}}"
    turn = f"{{% if m.role == 'assistant' %}}{extra}{header}{{% endif %}}{{{{ m.content }}}}###"
    return EACH % (turn, header)


@pytest.mark.parametrize(
    "template",
    [
        with_header("{{ '- ' * 3000 }}!", before="{{ '- ' * 500000 }}"),
        with_header("{{ '1 ' * 9 }}!", before="{{ '1' * 900000 }}."),
    ],
    ids=["dashes", "digits"],
)
def test_a_slow_search_for_the_mask_is_stopped(ours, template):
    cause = refusal(lambda: ours("gpt2").chat(CHAT, chat_template=template))
    assert "past the limit" in cause
    assert "no mask" in cause


@pytest.mark.parametrize("before", ["{{ document }}", "{{ ' ' * 5000 }}"])
def test_a_long_text_before_the_header_is_passed_over(ours, before):
    tok, template = ours("gpt2"), with_header("assistant:", before + ".")
    chat = tok.chat(CHAT, chat_template=template, document=" word" * 200000)
    assert learned(tok, chat) == ["b###"]


def test_trial_chats_share_their_time(ours, monkeypatch):
    """By this clock, each trial chat takes half of what one chat may."""
    monkeypatch.setattr(templates, "thread_time", itertools.count(step=0.5).__next__)
    monkeypatch.setattr(templates, "slowness", lambda: 1)
    with pytest.raises(FormatError, match="on some short chats"):
        ours("gpt2").chat(CHAT, chat_template=CHATML + "{# slow #}")


def test_a_slow_machine_gets_more_time(ours, monkeypatch):
    """By this clock, the machine is a hundred times as slow."""
    monkeypatch.setattr(limits, "thread_time", lambda: 100 * time.thread_time())
    tok, template = ours("gpt2"), LOOP + "{% if i.real %}{% endif %}{% endfor %}" + CHATML
    template = template.replace("99999", "15000")
    assert tok.encode_chat(CHAT, chat_template=template) == tok.encode_chat(
        CHAT, chat_template=CHATML
    )


def test_many_added_tokens_do_not_slow_the_search_for_them():
    tokens = [f"<|reserved_{number}|>" for number in range(6000)] + ["<|r", "<|reserved_1|>>"]
    pattern = Placeholders(dict.fromkeys(tokens, 0)).token_pattern
    assert all(pattern.findall(f"{token} ") == [token] for token in tokens)
    start = time.thread_time()
    assert pattern.findall("<|reserved" * 100000) == ["<|r"] * 100000
    assert time.thread_time() - start < 2


def test_a_template_cannot_change_the_trial_chats_of_others(ours):
    template = "{% if tools %}{% set tool = tools[0] %}{% set tool.type %}x{% endset %}{% endif %}"
    ours("gpt2").chat(CHAT, tools=[WEATHER], chat_template=template + CHATML)
    assert trials.TOOL["type"] == "function"


def test_each_of_jinjas_filters_and_functions_has_been_looked_at():
    """If a new release adds one that can make far more than it reads, it needs a cost."""
    assert (len(DEFAULT_FILTERS), len(DEFAULT_NAMESPACE)) == (54, 6)


@pytest.mark.parametrize(
    "expression",
    [
        *("'a'|center(5)", "'a'.zfill(3)", "'a'['ljust'](3)", "'%5.1f|%*d' % (1.25, 3, 4)"),
        *("'{0:>4}{0}{k}'.format(1, k=2)", "'a\nb'|indent(2, true)", "'a b c'|wordwrap(3)"),
        *("[1, 2, 3]|batch(2, 0)|list", "[1, 2, 3]|slice(2)|list", "1.26|round(1, 'floor')"),
        *("[[1], [2]]|sum(start=[])", "[1, 1, 2]|unique|list", "dict([(1, 2)], a=3)", "7 // 2 - 1"),
        *("{'a': [1]}|tojson(indent=2)", "{'a': 1}|pprint", "'<b>a</b>'|striptags", "3 is odd"),
        *("[{'a': {'b': 1}}, {}]|map(attribute='a.b')|first", "2 in [1, 2]|select", "1 < 2 < 2"),
        *("'a' not in ['a', 'b']", "'a'.translate({97: 'bc'})", "'-'.join(['a', 'b']|reverse)"),
        *(
            "cycler(1, 2).next()",
            "namespace(mapping=1).mapping",
            "'aXa'|trim('a')",
            "-(2 ** 70)",
            "namespace(value=1).value",
        ),
    ],
)
def test_modest_uses_give_what_transformers_gives(ours, expression):
    pytest.importorskip("transformers")
    template, tok = f"{{{{ {expression} }}}}", ours("gpt2")
    assert tok.decode(tok.encode_chat(CHAT, chat_template=template)) == rendered(template, CHAT)[0]


def test_the_limits_grow_with_the_chat(ours):
    """This template makes 3 GB of text on its way, and looks through the chat for each message."""
    template = (
        "{% set n = namespace(x='') %}{% for m in messages %}{% set n.x = n.x + m.content %}"
        "{% for other in messages if other.role == 'tool' %}{% endfor %}{% endfor %}{{ n.x|trim }}"
    )
    chat, tok = [said("user", " word" * 800)] * 1200, ours("gpt2")
    assert tok.encode_chat(chat, chat_template=template) == tok.encode((" word" * 960000).strip())


def test_a_chat_has_no_limit_on_its_own_size(ours):
    tok, chat = ours("gpt2"), [said("user", " information" * 3_000_000)]
    assert len(tok.encode_chat(chat, chat_template="{{ messages[0].content }}")) == 3_000_000


def test_a_template_may_go_through_each_character(ours):
    template = "{% for character in messages[0].content %}{% endfor %}done"
    tok, chat = ours("gpt2"), [said("user", "a" * 1_100_000)]
    assert tok.decode(tok.encode_chat(chat, chat_template=template)) == "done"
