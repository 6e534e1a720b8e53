"""The Jinja sandbox as dbt sets it up."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from jinja2 import Template, Undefined
from jinja2.runtime import Context

from lineage_pipeline.compiler.templating.compiling import compile_template
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.jinja_source import JinjaSource
from lineage_pipeline.compiler.templating.rendering import TemplateFailure
from lineage_pipeline.compiler.templating.sandbox import Sandbox
from lineage_pipeline.compiler.templating.unknown import Assumptions, Unknown
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.formats.dbt.relations import RelationColumn

MOST_STEPS = 2_000_000

_threads = threading.local()


class Engine(Sandbox):
    """The sandbox for all models of a thread, so that each macro is compiled once. Undefined names are unknown."""

    def __init__(self) -> None:
        super().__init__(Assumptions(Holes(), {}), MOST_STEPS)
        self.on_unknown_macro: Callable[[str, dict[str, Any]], None] = lambda name, named: None
        self.on_other_columns: Callable[[str], None] = lambda hole: None
        self.filters.update(dict.fromkeys(("as_bool", "as_number", "as_text", "as_native"), lambda value: value))
        self.filters["is_list"] = lambda value: isinstance(value, list)
        self.compiled = lru_cache(maxsize=4096)(self._template)
        self._of_shape = lru_cache(maxsize=1024)(lambda shape: compile_template(self, 0)[0])

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Undefined):
            return self.undefined(name=f"{obj._undefined_name}.{attribute}")
        self._notice(obj)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        self._notice(obj)
        return super().getitem(obj, argument)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(__obj, Undefined):
            return super().call(__context, __obj, *args, **kwargs)
        __self.on_unknown_macro(str(__obj._undefined_name), kwargs)
        return Unknown(f"{__obj._undefined_name}()", __self.assumptions)

    def _notice(self, obj: object) -> None:
        if isinstance(obj, RelationColumn) and obj.is_rest:
            self.on_other_columns(obj.name)

    def with_places(self, text: SourceText) -> Template:
        """What it prints has the places of this text, until the next call. Models of one shape are compiled once."""
        self.sources[0] = source = JinjaSource(self, text)
        return self._of_shape(source.shape())

    def _template(self, text: str) -> Template:
        try:
            return compile_template(self, text)[0]
        except TemplateFailure as failure:  # Its line is not one of the model's.
            raise TemplateFailure(1, str(failure)) from failure


def shared_engine() -> Engine:
    if not hasattr(_threads, "engine"):
        _threads.engine = Engine()
    engine: Engine = _threads.engine
    return engine
