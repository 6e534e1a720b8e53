"""Renders a Jinja template in each way that its unknown tests allow, and keeps track of its lines."""

import re
from collections.abc import Mapping
from typing import Any

from jinja2 import Template, TemplateSyntaxError, meta, nodes
from jinja2.visitor import NodeTransformer

from lineage_pipeline.templating.holes import Holes
from lineage_pipeline.templating.rendering import Rendering, TemplateFailure
from lineage_pipeline.templating.sandbox import LONGEST_TEXT, Sandbox, TooMuchWork
from lineage_pipeline.templating.unknown import Assumptions

MOST_RENDERINGS = 12
_MARK = re.compile("\0(\\d+)\1")
_FIRST_MARK = re.compile("\0(\\d+)\1[ \t]*[^\\s\0]")


def render_jinja(text: str, variables: Mapping[str, str], holes: Holes) -> tuple[list[Rendering], bool]:
    """Each unknown test holds in one rendering at least. Also says whether there was room for them all."""
    sandbox = Sandbox(Assumptions(holes, variables))
    template, tree = compile_template(sandbox, text, marked=True)
    unknown = sorted(meta.find_undeclared_variables(tree))
    ways: list[frozenset[str]] = [frozenset()]
    tried: set[str] = set()
    renderings: dict[Rendering, None] = {}
    for way in ways:
        sandbox.assumptions = assumptions = Assumptions(holes, variables, way)
        names = sandbox.globals | {name: assumptions.value(name) for name in unknown}
        renderings[with_lines(run_template(template, names))] = None
        fresh = [test for test in assumptions.asked if test not in tried]
        tried.update(fresh)
        ways += [way | {test} for test in fresh][: MOST_RENDERINGS - len(ways)]
    return list(renderings), len(ways) > len(tried)


def compile_template(sandbox: Sandbox, text: str, *, marked: bool) -> tuple[Template, nodes.Template]:
    """What a `marked` template prints carries its line numbers, for `with_lines`."""
    try:
        tree = _Instrument(marked).visit(sandbox.parse(text))
        tree.set_environment(sandbox)
        return sandbox.from_string(tree), tree
    except TemplateSyntaxError as error:
        raise TemplateFailure(error.lineno if marked else 1, "the template is not plain Jinja") from error
    except (RecursionError, SyntaxError) as error:
        raise TemplateFailure(1, "the template is nested too deeply") from error


def run_template(template: Template, names: dict[str, Any]) -> str:
    pieces, length = [], 0
    try:
        for piece in template.root_render_func(template.new_context(names, shared=True)):
            pieces.append(piece)
            if (length := length + len(piece)) > LONGEST_TEXT:
                raise TooMuchWork
    except TemplateFailure:
        raise
    except (TooMuchWork, RecursionError, MemoryError, OverflowError) as error:
        raise TemplateFailure(1, "the template does too much work") from error
    except Exception as error:  # A template can raise anything, and its message may quote a secret.
        raise TemplateFailure(1, f"the template fails with {type(error).__name__}") from error
    return "".join(pieces)


def with_lines(marked: str) -> Rendering:
    lines, current = [], 1
    for line in marked.split("\n"):
        first, marks = _FIRST_MARK.search(line), _MARK.findall(line)
        lines.append(int(first[1]) if first and line.lstrip().startswith("\0") else current)
        current = int(marks[-1]) if marks else current
    return Rendering(_MARK.sub("", marked), tuple(lines))


class _Instrument(NodeTransformer):
    """Marks each printed line with its number, counts loops, and makes what other files hold unknown."""

    def __init__(self, marked: bool) -> None:
        self._captured = int(not marked)

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        self.generic_visit(node)
        if not self._captured:
            node.nodes = [each for child in node.nodes for each in _marked(child)]
        return node

    def _visit_captured(self, node: nodes.Node) -> nodes.Node:
        """What a macro or a block prints is a value, and belongs to the line that uses it."""
        self._captured += 1
        self.generic_visit(node)
        self._captured -= 1
        return node

    visit_Macro = visit_AssignBlock = visit_FilterBlock = visit_CallBlock = _visit_captured

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        width = len(node.target.items) if isinstance(node.target, nodes.Tuple) else 0
        node.iter = _filtered(node.iter, "counted", nodes.Const(width))
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _filtered(node, "bounded")

    def visit_Include(self, node: nodes.Include) -> nodes.Node:
        call = nodes.Call(nodes.Name("include", "load"), [node.template], [], None, None)
        return self.visit_Output(nodes.Output([call.set_lineno(node.lineno)], lineno=node.lineno))

    def _visit_import(self, node: nodes.Node) -> list[nodes.Node]:
        return []

    visit_Import = visit_FromImport = _visit_import


def _filtered(node: nodes.Node, name: str, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)


def _marked(node: nodes.Expr) -> list[nodes.Expr]:
    if not isinstance(node, nodes.TemplateData):
        return [nodes.TemplateData(f"\0{node.lineno}\1", lineno=node.lineno), node]
    lines = (f"\0{number}\1{line}" for number, line in enumerate(node.data.split("\n"), node.lineno))
    return [nodes.TemplateData("\n".join(lines), lineno=node.lineno)]
