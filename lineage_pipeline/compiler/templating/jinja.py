"""Renders a Jinja template in each way that its unknown tests allow, and keeps track of its lines."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from jinja2 import Template, TemplateNotFound, TemplateSyntaxError, meta, nodes
from jinja2.visitor import NodeTransformer

from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.rendering import Load, Rendering, TemplateFailure
from lineage_pipeline.compiler.templating.sandbox import LONGEST_TEXT, Sandbox, TooMuchWork
from lineage_pipeline.compiler.templating.unknown import Assumptions

MOST_RENDERINGS = 12
_MARK = re.compile("\0(\\d+)\1")
_FIRST_MARK = re.compile("\0(\\d+)\1[ \t]*[^\\s\0]")


class _Composing(Sandbox):
    """Knows the templates that the one at hand names. `unknown` gathers the variables that any of them asks for."""

    def __init__(self, assumptions: Assumptions, load: Load) -> None:
        super().__init__(assumptions)
        self.unknown: set[str] = set()
        self._load = load
        self._others: dict[str, Template | None] = {}

    def compiled(self, text: str, *, marked: bool) -> Template:
        template, tree = compile_template(self, text, marked=marked, has=self._has)
        self.unknown |= meta.find_undeclared_variables(tree)
        return template

    def get_template(self, name: str | Template, *_: Any, **__: Any) -> Template:
        self._step()
        if (template := self._others.get(str(name))) is None:
            raise TemplateNotFound(str(name))
        return template

    def _has(self, name: str) -> bool:
        """One that is still being compiled counts as missing, so a circle ends."""
        if name not in self._others:
            self._others[name] = None
            if (text := self._load(name)) is not None:
                with suppress(TemplateFailure):
                    self._others[name] = self.compiled(text, marked=False)
        return self._others[name] is not None


def render_jinja(text: str, variables: Mapping[str, str], holes: Holes, load: Load) -> tuple[list[Rendering], bool]:
    """Each unknown test holds in one rendering at least. Also says whether there was room for them all."""
    sandbox = _Composing(Assumptions(holes, variables), load)
    template = sandbox.compiled(text, marked=True)
    unknown = sorted(sandbox.unknown)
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


def compile_template(
    sandbox: Sandbox, text: str, *, marked: bool, has: Callable[[str], bool] = lambda _: False
) -> tuple[Template, nodes.Template]:
    """What a `marked` template prints carries its line numbers, for `with_lines`. `has` tells of other templates."""
    try:
        tree = _Instrument(marked, has).visit(sandbox.parse(text))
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
    """Marks each printed line with its number, counts loops, and makes what missing files hold unknown."""

    def __init__(self, marked: bool, has: Callable[[str], bool]) -> None:
        self._captured = int(not marked)
        self._has = has

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        self.generic_visit(node)
        if not self._captured:
            node.nodes = [marked for child in node.nodes for marked in _marked(child)]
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

    def visit_Include(self, node: nodes.Include) -> nodes.Node | list[nodes.Node]:
        if self._is_at_hand(node.template):
            node.with_context = True
            return [self.visit_Output(nodes.Output([nodes.TemplateData("", lineno=node.lineno)])), node]
        call = nodes.Call(nodes.Name("include", "load"), [node.template], [], None, None)
        return self.visit_Output(nodes.Output([call.set_lineno(node.lineno)], lineno=node.lineno))

    def _visit_import(self, node: nodes.Import | nodes.FromImport) -> list[nodes.Node]:
        node.with_context = True  # Else a variable that nobody gave would print as nothing.
        return [node] if self._is_at_hand(node.template) else []

    visit_Import = visit_FromImport = _visit_import

    def _is_at_hand(self, name: nodes.Expr) -> bool:
        return isinstance(name, nodes.Const) and self._has(str(name.value))


def _filtered(node: nodes.Node, name: str, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)


def _marked(node: nodes.Expr) -> list[nodes.Expr]:
    if not isinstance(node, nodes.TemplateData):
        return [nodes.TemplateData(f"\0{node.lineno}\1", lineno=node.lineno), node]
    lines = (f"\0{number}\1{line}" for number, line in enumerate(node.data.split("\n"), node.lineno))
    return [nodes.TemplateData("\n".join(lines), lineno=node.lineno)]
