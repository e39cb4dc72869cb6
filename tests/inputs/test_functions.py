"""A function has the schema that transformers gives it, with its keys in the same order."""

# ruff: noqa: UP006, UP007, UP035, UP045  # typing's older spellings are among the cases

import dataclasses
import enum
import functools
import json
from collections.abc import Sequence
from typing import Annotated, Any, Dict, List, Literal, Optional, Tuple, Union

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tokenry import ArgumentError, ArgumentTypeError
from tokenry.inputs.chat.functions import tool_schema

reference = pytest.importorskip("transformers.utils.chat_template_utils")

DOC = "Do it.\n\nArgs:\n    a: The first\n    b: The second\n\nReturns:\n    The result\n"
Unit = enum.Enum("Unit", {"C": "celsius", "F": "fahrenheit", "NONE": 0})
HINTS = [
    *(str, int, float, bool, None, Any, list, tuple, dict, List, Tuple, Dict, tuple[()], Unit),
    *(Optional[int], Union[str, int], str | int | None, list | tuple, Optional[Any], Any | int),
    *(list[int] | str | None, Literal["b", "a"], Literal[1, "a", True, None], Unit | None),
    *(Literal["a"] | Literal["b"], list[list[int | None]], tuple[int, str], dict[str, list[Unit]]),
    *(Annotated[int, "metres"], "Optional[Unit]", "int | None", list["Unit"]),
]
REFUSED_HINTS = [
    *(bytes, set[int], Sequence[int], tuple[int], tuple[int, ...], list[complex], [int], Union),
    *(Literal[b"a"], enum.Enum("Empty", {}), enum.Enum("Pairs", {"A": (1, 2)})),
]


def tool(doc=DOC, **hints):
    def act(a: str, b: int = 1): ...

    act.__doc__ = doc
    act.__annotations__.update(hints)
    return act


def assert_same(function):
    assert json.dumps(tool_schema(function)) == json.dumps(reference.get_json_schema(function))


@pytest.mark.parametrize("hint", HINTS, ids=str)
def test_types_are_those_of_transformers(hint):
    assert_same(tool(a=hint, **{"return": hint}))
    assert_same(tool(DOC.replace("first", 'first (choices: [" x", 2])'), a=hint))


def test_images_and_tensors_are_media():
    image, torch = pytest.importorskip("PIL.Image"), pytest.importorskip("torch")
    assert_same(tool(a=image.Image, b=list[torch.Tensor]))


@pytest.mark.parametrize("hint", REFUSED_HINTS, ids=str)
def test_a_type_with_no_schema_is_refused_in_an_argument_and_left_out_as_a_result(hint):
    with pytest.raises(ArgumentTypeError, match=r"the tool act: the argument b: .*(use|must)"):
        tool_schema(tool(b=hint))
    assert tool_schema(tool(**{"return": hint})) == reference.get_json_schema(tool())


class Shop:
    def order(self, a: str, *, b: int = 1) -> bool:
        """Order something.

        It comes tomorrow.

        Args:
            b (int, optional): How many,
                default: one

                or more
            a:
                What to order (Choices: ["tea (green)", "coffee"])

        Returns:
            Whether it is in stock,
                or on its way.

        Raises:
            KeyError: If it is unknown.
        """

    async def wait(self: "Shop", a: float, /, b: "list[str]", *rest: int):
        """Wait.

        Args:
            a: Seconds
            b: Orders
            rest: Others

        Examples:
            a: 1.5
        """

    @classmethod
    def hours(cls) -> str:
        """Returns: when it is open."""

    @staticmethod
    @functools.cache
    def find(a: str = ""):
        """Find one.

        Args:
            a: Its name
        """


class Branch(Shop):
    def order(self, a: str, b: int): ...


@dataclasses.dataclass
class Order:
    __doc__ = DOC
    a: str
    b: int = 1

    def __call__(self, a: str): ...


@pytest.mark.parametrize(
    "function",
    [
        Shop.order,
        Shop().order,
        Shop().wait,
        Shop.hours,
        Shop.find,
        Branch().order,
        Order,
        Order(""),
    ],
)
def test_methods_and_other_callables_are_described_as_in_transformers(function):
    assert_same(function)


LINES = [
    *("", "Words.", "a: one", "b:  two  ", "c:", "Note: more", "a (list[int]): typed", "*c: star"),
    *("b(x(y)): odd", "b: pick (choices: [1, 2])", "(CHOICES:[]) ", "Returns:", "Returns: it"),
    *("Raises:", "see Raises: below", "Args:", "a:", "http://a", "é: accent\r", "\xa0b: spaced"),
]
lines = st.lists(
    st.tuples(st.sampled_from(["", "  ", "    ", "      ", "\t"]), st.sampled_from(LINES)).map(
        "".join
    ),
    max_size=4,
)


@given(lines, lines, lines, lines)
@settings(max_examples=500, deadline=None)
def test_any_docstring_that_transformers_reads_is_read_alike(top, first, second, third):
    doc = "\n".join(["Do it.", *top, "Args:", *first, "    a: A", *second, "    b: B", *third])
    function = tool(doc, **{"return": int})
    try:
        reference.get_json_schema(function)
    except (reference.DocstringParsingException, json.JSONDecodeError):
        return
    assert_same(function)


@pytest.mark.parametrize("heading", ["\n    Args:", "Do it.\n\n    Args: "])
def test_a_heading_may_come_first_or_have_a_space_after_it(heading):
    ours = tool_schema(tool(heading + "\n        a: The first\n        b: The second"))
    theirs = reference.get_json_schema(tool())
    assert ours["function"]["parameters"] == theirs["function"]["parameters"]


def unhinted(a):
    """Do it."""


def open_ended(**options):
    """Do it."""


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (tool(None), ArgumentError, "act: it has no docstring; add one"),
        (tool("Do it."), ArgumentError, "act: the argument a has no description; under 'Args:'"),
        (unhinted, ArgumentError, "unhinted: the argument a has no type hint; add one"),
        (open_ended, ArgumentError, "open_ended: the argument options .* named ones"),
        (
            tool(DOC.replace("first", "(choices: ['x'])")),
            ArgumentError,
            "argument a must be a JSON",
        ),
        (tool(DOC.replace("first", "(choices: 3)")), ArgumentError, "argument a must be a JSON"),
        (tool(b="Missing"), ArgumentTypeError, "act: .*'b': 'Missing'.* not defined"),
        (functools.partial(tool(), b=2), ArgumentTypeError, "is not a function or method"),
        ("act", ArgumentTypeError, "is not a function or method"),
        (dict, ArgumentTypeError, "dict: it has no signature"),
    ],
)
def test_errors_name_the_function_the_argument_and_the_remedy(function, error, message):
    with pytest.raises(error, match=message):
        tool_schema(function)


def test_a_schema_follows_its_function_and_shares_nothing_with_an_earlier_one():
    function = tool()
    tool_schema(function)["function"]["parameters"]["properties"]["a"]["type"] = "changed"
    function.__doc__ = DOC.replace("first", "other")
    assert_same(function)
