"""Renders a Jinja template in each way that its unknown tests allow."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from queue import Empty, SimpleQueue
from typing import Any

from jinja2 import Template, TemplateNotFound, meta

from lineage_pipeline.compiler.templating.compiling import compile_template
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.jinja_source import JinjaSource
from lineage_pipeline.compiler.templating.rendering import Load, TemplateFailure, load_nothing
from lineage_pipeline.compiler.templating.sandbox import LONGEST_TEXT, Sandbox, TemplateOverBudget
from lineage_pipeline.compiler.templating.tracing import concatenated, printed
from lineage_pipeline.compiler.templating.unknown import Assumptions
from lineage_pipeline.core.text.source_text import SourceText

MOST_RENDERINGS = 12


class _Composing(Sandbox):
    """Knows the templates that the one at hand names. `unknown` gathers the variables that any of them asks for."""

    def __init__(self) -> None:
        super().__init__(Assumptions(Holes(), {}))
        self.unknown: set[str] = set()
        self._load: Load = load_nothing
        self._others: dict[str, Template | None] = {}
        self._of_shape = lru_cache(maxsize=1024)(lambda number, shape: self._compile_source(number))

    def begin(self, assumptions: Assumptions, load: Load) -> None:
        """Forgets the last template, but not its code: an operator's field is rendered again for each task."""
        self.restart(assumptions)
        self.sources, self.unknown, self._load, self._others = {}, set(), load, {}

    def compiled(self, text: SourceText) -> Template:
        number = len(self.sources)
        source = self.sources[number] = JinjaSource(self, text)
        is_alone = not source.names_other_templates
        template, variables = self._of_shape(number, source.shape()) if is_alone else self._compile_source(number)
        self.unknown |= variables
        return template

    def _compile_source(self, number: int) -> tuple[Template, set[str]]:
        template, tree = compile_template(self, number, self._has)
        return template, meta.find_undeclared_variables(tree)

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
                    self._others[name] = self.compiled(text)
        return self._others[name] is not None


# Several may be in use at once: by other threads, or by a user's macro that renders a template itself.
_idle_sandboxes = SimpleQueue[_Composing]()


def render_jinja(
    text: SourceText, variables: Mapping[str, Any], holes: Holes, load: Load
) -> tuple[list[SourceText], bool]:
    """Each unknown test holds in one rendering at least. Also says whether there was room for them all."""
    try:
        sandbox = _idle_sandboxes.get_nowait()
    except Empty:
        sandbox = _Composing()
    sandbox.begin(Assumptions(holes, variables), load)
    try:
        return _renderings(sandbox, text, variables, holes)
    finally:
        _idle_sandboxes.put(sandbox)


def _renderings(
    sandbox: _Composing, text: SourceText, variables: Mapping[str, Any], holes: Holes
) -> tuple[list[SourceText], bool]:
    template = sandbox.compiled(text)
    unknown = sorted(sandbox.unknown)
    ways: list[frozenset[str]] = [frozenset()]
    tried: set[str] = set()
    renderings: dict[object, SourceText] = {}
    for way in ways:
        sandbox.assumptions = assumptions = Assumptions(holes, variables, way)
        names = sandbox.globals | {name: assumptions.value(name) for name in unknown}
        rendering = printed(run_template(template, names), text.span(0, 0))
        renderings[rendering, rendering.runs] = rendering
        fresh = [test for test in assumptions.asked if test not in tried]
        tried.update(fresh)
        ways += [way | {test} for test in fresh][: MOST_RENDERINGS - len(ways)]
    return list(renderings.values()), len(ways) > len(tried)


def run_template(template: Template, names: dict[str, Any]) -> str:
    pieces, length = [], 0
    try:
        for piece in template.root_render_func(template.new_context(names, shared=True)):
            pieces.append(piece)
            if (length := length + len(piece)) > LONGEST_TEXT:
                raise TemplateOverBudget
    except TemplateFailure:
        raise
    except (TemplateOverBudget, RecursionError, MemoryError, OverflowError) as error:
        raise TemplateFailure(1, "the template does too much work") from error
    except Exception as error:  # A template can raise anything, and its message may quote a secret.
        raise TemplateFailure(1, f"the template fails with {type(error).__name__}") from error
    return concatenated(pieces)
