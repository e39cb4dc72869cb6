"""Changes a template's syntax tree, so that its text is traced and its loops are counted."""

from typing import Any

from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer


class Rewriter(NodeTransformer):
    """Replaces each literal with an attribute of the environment, whose name is in `names`.

    It also sends `~` through the filter `_join`, and each turn of a loop or macro through `_step`.
    """

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        match self.generic_visit(node):
            case nodes.Const(value=str(text)) | nodes.TemplateData(data=text):
                name = self.names.setdefault(text, f"_literal{len(self.names)}")
                return nodes.EnvironmentAttribute(name, lineno=node.lineno)
            case nodes.Concat(nodes=parts):
                return _filtered(nodes.List(parts), "_join", node)
            case nodes.For(body=body) | nodes.Macro(body=body):
                body.insert(0, nodes.ExprStmt(_filtered(nodes.Const(0), "_step", node)))
        return node


class Generation(Extension):
    """`{% generation %}` marks the assistant's text for transformers, and leaves it as it is."""

    tags = {"generation"}  # noqa: RUF012 - as Jinja declares it

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


def _filtered(value: nodes.Expr, name: str, place: nodes.Node) -> nodes.Node:
    return nodes.Filter(value, name, [], [], None, None).set_lineno(place.lineno)
