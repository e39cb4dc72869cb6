"""Changes a template's syntax tree, so that its text is traced and its work is counted."""

from typing import Any

from jinja2 import TemplateSyntaxError, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.visitor import NodeTransformer

MAX_VARIABLES = 1000  # Jinja copies its table of them at each `if`
MAX_NODES = 15_000  # of the syntax tree; the largest published templates have a tenth as many


class Rewriter(NodeTransformer):
    """Replaces each literal with an attribute of the environment, whose name is in `names`.

    What Jinja would leave to Python goes through the sandbox's filters: `~` through `_join`, each
    turn of a loop or macro through `_step`, what is compared or hashed through `_read` or `_in`,
    and new slices, lists and dicts through `_made` or `_made_whole`.
    """

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._variables: set[str] = set()
        self._nodes = 0  # that have been visited

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        self._check(node)
        nodes_before = self._nodes
        if _compares_with_literal(node):
            return self._literal_comparison(node)
        match self.generic_visit(node):
            case nodes.Const(value=str(text)) | nodes.TemplateData(data=text):
                name = self.names.setdefault(text, f"_literal{len(self.names)}")
                return nodes.EnvironmentAttribute(name, lineno=node.lineno)
            case nodes.Concat(nodes=parts):
                return _filtered(nodes.List(parts), "_join", node)
            case nodes.For() | nodes.Macro() | nodes.CallBlock() | nodes.Block() as repeated:
                size = nodes.Const(self._nodes - nodes_before)
                step = _filtered(nodes.Const(0), "_step", node, size)
                repeated.body.insert(0, nodes.ExprStmt(step))
                if isinstance(node, nodes.For) and node.test:
                    node.test = _filtered(node.test, "_step", node, size)
            case nodes.Compare(expr=item, ops=[nodes.Operand(op="in" | "notin") as among]):
                found = _filtered(item, "_in", node, among.expr)
                return found if among.op == "in" else nodes.Not(found, lineno=node.lineno)
            case nodes.Compare() as comparison:
                comparison.expr = _filtered(comparison.expr, "_read", node)
                for operand in comparison.ops:
                    operand.expr = _filtered(operand.expr, "_read", node)
            case nodes.Pair() as pair:
                pair.key = _filtered(pair.key, "_read", node)
            case nodes.Getitem(arg=nodes.Slice()) | nodes.Neg() as value:
                return _filtered(value, "_made", node)
            case nodes.Name(name="varargs" | "kwargs", ctx="load") as value:
                return _filtered(value, "_made", node)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load") as value:
                return _filtered(value, "_made_whole", node)
        return node

    def _literal_comparison(self, node: Any) -> Any:
        """The commonest comparison, which reads no more than the literal and so is not counted."""
        [operand] = node.ops
        node.expr = self.visit(node.expr)
        is_list = isinstance(operand.expr, nodes.List)
        self.generic_visit(operand.expr if is_list else operand)
        return node

    def _check(self, node: nodes.Node) -> None:
        """Refuse what is slow to compile, and tags of no use in a chat whose cost has no bound."""
        self._nodes += 1
        if self._nodes > MAX_NODES:
            cause = f"its tags and expressions are past the limit of {MAX_NODES} parts"
            raise TemplateSyntaxError(cause, node.lineno or 1)
        match node:
            case nodes.Name(name=name) | nodes.Macro(name=name):
                self._variables.add(name)
                if len(self._variables) > MAX_VARIABLES:
                    cause = f"its variables are past the limit of {MAX_VARIABLES}"
                    raise TemplateSyntaxError(cause, node.lineno)
            case nodes.Extends() | nodes.Include() | nodes.Import() | nodes.FromImport():
                raise TemplateSyntaxError("it cannot use other templates", node.lineno)
            case nodes.EvalContextModifier() | nodes.Block(scoped=True):
                raise TemplateSyntaxError("it cannot use autoescape or scoped blocks", node.lineno)


def _compares_with_literal(node: nodes.Node) -> bool:
    """Whether a node is like `role == "user"` or `role in ["user", "tool"]`."""
    match node:
        case nodes.Compare(ops=[nodes.Operand(op=op, expr=nodes.Const())]):
            return op not in ("in", "notin")
        case nodes.Compare(ops=[nodes.Operand(expr=nodes.List(items=items))]):
            return all(isinstance(item, nodes.Const) for item in items)
    return False


class Generation(Extension):
    """`{% generation %}` marks the assistant's text for transformers, and leaves it as it is."""

    tags = {"generation"}  # noqa: RUF012 - as Jinja declares it

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


def _filtered(value: nodes.Node, name: str, place: nodes.Node, *rest: nodes.Expr) -> Any:
    return nodes.Filter(value, name, [*rest], [], None, None).set_lineno(place.lineno)
