"""The names that dbt gives a template while one node is rendered, such as `ref`, `var` and the macros."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from lineage_pipeline.formats.dbt.documents import listed, load_value, mapping
from lineage_pipeline.formats.dbt.engine import shared_engine
from lineage_pipeline.formats.dbt.packages import BUILT_IN
from lineage_pipeline.formats.dbt.projects import MISSING, Projects
from lineage_pipeline.formats.dbt.relations import Relation
from lineage_pipeline.formats.dbt.variables import UNUSED
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.source_text import SourceText
from lineage_pipeline.sdk.templating import (
    Assumptions,
    Holes,
    TemplateFailure,
    Unknown,
    as_text,
    retraced,
    run_template,
)

_ADAPTER_PARENTS = {"redshift": "postgres", "databricks": "spark", "sqlserver": "fabric", "materialize": "postgres"}
# With these a template would depend on the clock or on the run, so they are unknown.
_OF_THE_RUN = ("run_started_at", "invocation_id", "thread_id", "results", "schemas", "selected_resources")
_SILENT = ("log", "print", "debug", "store_result", "store_raw_result", "write")
_NAMING_MACROS = ("generate_database_name", "generate_schema_name", "generate_alias_name")
_PARTS_OF_NAMES = ("prefix", "suffix")
_DOC = re.compile(r"""\{\{\s*doc\(\s*(["'])(?P<name>\w+)\1\s*\)\s*\}\}""")
_NAMES_MODELS = re.compile(r"model|satellite|table|relation")


class Return(BaseException):
    def __init__(self, value: object) -> None:
        self.value = value


class Refusal(Exception):
    """A macro has raised a compiler error."""


class ByName:
    """A value that templates index by name. It refuses iteration, which Python would otherwise never end."""

    def __iter__(self) -> Iterator[object]:
        raise TypeError("it is not a list")


class Namespace(ByName):
    """A package, whose macros are its attributes."""

    def __init__(self, find: Callable[[str], object], otherwise: Callable[[str], object]) -> None:
        self._find, self._otherwise = find, otherwise

    def __getitem__(self, name: str) -> object:
        return self._find(name) or self._otherwise(name)

    def get(self, name: str, default: object = None) -> object:
        return self._find(name) or default


class TemplateNames(dict[str, Any]):
    """Looks a macro or a package up only when a template asks for it, so that a model depends on no other."""

    def __init__(self, find: Callable[[str], object]) -> None:
        self._find = find

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name) and (found := self._find(str(name))) is not None:
            self[str(name)] = found
        return super().__contains__(name)


class JinjaContext:
    """`problems` are gaps that have no line yet, each with the word that leads to it in the node's text.

    `sent` are the statements by which macros have changed the warehouse. `handed` are the words that unknown macros
    were given as the names of models. `picked` are the strings by which macros have picked a relation's columns.
    `unset_in_names` are the calls of `env_var` and `var` that have no value, and would decide a relation's name.
    """

    def __init__(self, projects: Projects, holes: Holes) -> None:
        self.projects = projects
        self.adapter = "default"
        self.problems: dict[tuple[GapCode, str], str] = {}
        self.sent: dict[str, None] = {}
        self.handed: dict[str, None] = {}
        self.picked: list[tuple[Relation, SourceText]] = []
        self._other_columns: dict[str, None] = {}
        self.defaults_of_target: dict[str, str] = {}
        self.from_environment: set[str] = set()
        self.unset_in_names: set[str] = set()
        self._unset: list[tuple[str, str, Unknown]] = []
        self.assumptions = Assumptions(holes, {})
        self.names = TemplateNames(self._global)
        self._engine = shared_engine()
        self._engine.on_unknown_macro = self._unknown_macro
        self._engine.on_other_columns = self._other_columns.setdefault
        self._engine.restart(self.assumptions)
        self._macros: dict[str, Any] = {}
        self.names.update(self._engine.globals, **self._functions())
        self.names.update({name: self.unknown(name) for name in _OF_THE_RUN}, execute=True, context=self.names)

    def render(self, text: SourceText, true: frozenset[str] = frozenset()) -> SourceText:
        """`true` are the unknown tests that hold this time. Raises `TemplateFailure`."""
        self.assumptions.true = true
        self._other_columns.clear()
        try:
            rendering = self._engine.render(text, self.names)
        except Return:
            raise TemplateFailure(1, "it returns from outside a macro") from None
        # The hole for a relation's other columns gives a gap where it is printed. A test may have dropped it.
        for hole in (hole for hole in self._other_columns if hole not in rendering.lower()):
            what = self.assumptions.holes.restore(hole).strip("{}")
            reason = f"the {what} are not all known, so the template picks only from those that are"
            self.problems[GapCode.STAR_UNRESOLVED, reason] = "columns_in_relation"
        return rendering

    def value(self, given: Any) -> Any:
        """A setting with its Jinja rendered, at any depth. One that fails, or holds a hole, is None."""
        if isinstance(given, list | tuple):
            return [self.value(item) for item in given]
        if isinstance(given, dict):
            return {_plain(key): self.value(item) for key, item in given.items()}
        if not isinstance(given, str) or ("{{" not in given and "{%" not in given):
            return _plain(given)
        text = self._setting(given)
        return None if text is None or self.assumptions.holes.occurs_in(text) else text

    def name_part(self, given: Any) -> str | None:
        """A setting that names a database, a schema or a table. What is unknown of it is a hole, as in `{ENV}_raw`."""
        if given is None:
            return None
        text = str(given)
        return self.name_from(lambda: self._setting(text) if "{{" in text or "{%" in text else text)

    def name_from(self, make: Callable[[], str | None]) -> str | None:
        """The variables that it lacks are reported for the project, and not for each node that it names."""
        asked_before, problems, holes = len(self._unset), set(self.problems), self.assumptions.holes
        part = make()
        printed = holes.words_in(part or "")
        for at, (function, name, unknown) in enumerate(self._unset):
            # A `var` that the node's own code asked for has its gap there.
            if at >= asked_before or (printed and function == "env_var" and str(unknown) in printed):
                self.unset_in_names.add(f"{function}('{name}')")
                if (problem := (GapCode.TEMPLATE_HOLE, f"the variable {name} has no value")) not in problems:
                    self.problems.pop(problem, None)
        return part and holes.restore(part)

    def _setting(self, template: str) -> str | None:
        problems = dict(self.problems)
        try:
            text = self._rendered(template).strip()
        except (TemplateFailure, Return):
            return None
        finally:
            self.problems = problems
        return None if text == "None" else text

    def _without_value(self, function: str, name: str, label: str) -> Unknown:
        self._unset.append((function, name, unknown := self.unknown(label)))
        return unknown

    def name_columns(self, relation: object, names: Iterable[object] | None) -> None:
        """As `except=['a']` does, though `a` is then nowhere in the SQL."""
        if isinstance(relation, Relation):
            self.picked += ((relation, name) for name in names or () if isinstance(name, SourceText))

    def unknown(self, label: str) -> Unknown:
        return Unknown(label, self.assumptions)

    def macro(self, package: str, name: str) -> Callable[..., Any] | None:
        """Ours come first, since they need no warehouse and can work with columns that are not all known."""
        # An override often falls back on the implementation behind a macro, such as `default__generate_schema_name`.
        plain = name.removeprefix("default__").removeprefix(f"{self.adapter}__") if package == "dbt" else name
        if built_in := BUILT_IN.get(package, {}).get(plain):
            return partial(built_in, self) if plain in _NAMING_MACROS else partial(self._call_built_in, built_in)
        text = self.projects.macros(name).get(package)
        return None if text is None else partial(self._call, name, text)

    def dispatch(self, macro_name: str, macro_namespace: str | None = None, **_: object) -> Callable[..., Any]:
        projects = self.projects
        packages = projects.search_order(macro_namespace) if macro_namespace else [*self._own_packages()]
        # dbt takes a namespace that is no package as none at all.
        is_package = macro_namespace in projects.visible or macro_namespace in BUILT_IN
        for prefix in filter(None, (self.adapter, _ADAPTER_PARENTS.get(self.adapter), "default")) if packages else ():
            name = f"{prefix}__{macro_name}"
            found = projects.macros(name)
            owners = [package for package in packages if package in found] or ([] if is_package else list(found))
            if owners:
                return partial(self._call, name, found[owners[0]])
        fallback = self.macro(macro_namespace or "dbt", macro_name) if (macro_namespace or "dbt") in BUILT_IN else None
        return fallback or self._missing(macro_name)

    def variable(self, name: str, default: Any = MISSING) -> Any:
        value = self.projects.variable(str(name))
        if value == UNUSED or (value is MISSING and default is MISSING):
            why = "has no value" if value is MISSING else "is spelled by no code, so its value was not kept"
            self.problems[GapCode.TEMPLATE_HOLE, f"the variable {name} {why}"] = str(name)
            return self._without_value("var", name, f"var('{name}')")
        if isinstance(value, str):
            return self._rendered(value) if "{" in value else value
        return default if value is MISSING else _copied(value)  # Macros append to them.

    def _rendered(self, text: str) -> str:
        if (doc := _DOC.fullmatch(text)) and "doc" in self.names:  # Saves compiling each description.
            return str(self.names["doc"](doc["name"]))
        return run_template(self._engine.compiled(str(text)), self.names)

    def _own_packages(self) -> tuple[str, ...]:
        return self.projects.own.name, self.projects.root.name

    def _global(self, name: str) -> object:
        found = self.projects.macros(name)
        # A package's macros call each other by their bare names too.
        owner = next((package for package in self._own_packages() if package in found), None)
        if built_in := None if owner else self.macro("dbt", name):
            return built_in
        if owner or (found and name not in self.projects.visible):
            return self.macro(owner or next(iter(found)), name)
        return self._package(name) if name in self.projects.visible or name in BUILT_IN else None

    def _package(self, package: str) -> Namespace:
        return Namespace(partial(self.macro, package), lambda name: self._engine.undefined(name=f"{package}.{name}"))

    def _missing(self, name: str) -> Callable[..., Any]:
        def call(*_: object, **named: object) -> Unknown:
            self._unknown_macro(name, named)
            return self.unknown(f"{name}()")

        return call

    def _unknown_macro(self, name: str, named: dict[str, Any]) -> None:
        self.problems[GapCode.TEMPLATE_HOLE, f"the macro {name} is not known"] = name.rpartition(".")[2]
        for value in (value for key, value in named.items() if _NAMES_MODELS.search(key)):
            words = (mapping(item).get("name", item) for item in (value if isinstance(value, dict) else listed(value)))
            self.handed |= {word: None for word in words if isinstance(word, str)}

    def _call_built_in(self, macro: Callable[..., Any], /, *arguments: object, **named: object) -> Any:
        """The names that it is given keep their places in the SQL that it makes."""
        whole = (value for key, value in named.items() if key not in _PARTS_OF_NAMES)
        return retraced(macro(self, *arguments, **named), (*arguments, *whole))

    def _call(self, name: str, text: str, /, *arguments: object, **named: object) -> Any:
        if text not in self._macros:
            # Jinja exports no macro whose name starts with an underscore, while dbt calls those too.
            exported = f"macro{name}" if name.startswith("_") else name
            template = self._engine.compiled(re.sub(rf"(?<=\s){name}\b", exported, text, count=1))
            self._macros[text] = getattr(template.make_module(self.names, shared=True), exported)
        try:
            return self._macros[text](*arguments, **named)
        except Return as returned:
            return returned.value

    def _environment_variable(self, name: str, default: Any = MISSING) -> Any:
        """Never from our own environment. A default that is a developer's database stands for the target's."""
        default = self.defaults_of_target.get(default, default) if isinstance(default, str) else default
        configured = self.projects.configured(name)
        if (value := default if configured is None else configured) is MISSING:
            return self._without_value("env_var", name, name)
        self.from_environment.add(str(value))
        return value

    def _functions(self) -> dict[str, object]:
        def stop(value: object = None) -> None:
            raise Return(value)

        def refuse(*_: object, **__: object) -> None:
            raise Refusal

        def silent(*_: object, **__: object) -> str:
            return ""

        modules = {
            "re": _REGULAR_EXPRESSIONS,
            **{name: self.unknown(name) for name in ("datetime", "pytz", "itertools")},
        }
        return dict.fromkeys(_SILENT, silent) | {
            "return": stop,
            "var": _Variables(self),
            "env_var": self._environment_variable,
            "exceptions": {"raise_compiler_error": refuse, "raise_not_implemented": refuse, "warn": silent},
            "modules": modules,
            "flags": {"FULL_REFRESH": False, "WHICH": "run", "STORE_FAILURES": False},
            "invocation_args_dict": {},
            "dbt_metadata_envs": {},
            "dbt_version": "1.10.0",
            "project_name": self.projects.root.name,
            "tojson": lambda value, *_, **__: json.dumps(value, default=str),
            "fromjson": lambda text, *_: text if isinstance(text, Unknown) else json.loads(text),
            "local_md5": lambda text: hashlib.md5(str(text).encode(), usedforsecurity=False).hexdigest(),
            "fromyaml": _from_yaml,
            "set": lambda values: list(dict.fromkeys(values)),  # A real one would come in another order each time.
            "zip": lambda *lists: list(zip(*lists, strict=False)),
            "render": lambda text: self._rendered(str(text)),
        }


class _Variables:
    def __init__(self, context: JinjaContext) -> None:
        self._context = context

    def __call__(self, name: str, default: Any = MISSING) -> Any:
        return self._context.variable(name, default)

    def has_var(self, name: str) -> bool:
        return self._context.projects.variable(name) is not MISSING


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, str) else value


def _from_yaml(text: object, *_: object) -> object:
    return text if isinstance(text, Unknown) else load_value(as_text(text))


def _bounded(function: Callable[..., Any]) -> Callable[..., Any]:
    """A pattern with a repeated group could run for years."""

    def call(pattern: str, *arguments: Any, **named: Any) -> Any:
        if re.search(r"[*+}]\)[*+{]", pattern):
            raise Refusal
        unknown = next((argument for argument in arguments if isinstance(argument, Unknown)), None)
        return function(pattern, *arguments, **named) if unknown is None else unknown

    return call


_REGULAR_EXPRESSIONS = {
    **{
        function.__name__: _bounded(function)
        for function in (re.sub, re.match, re.search, re.fullmatch, re.findall, re.split)
    },
    "escape": re.escape,
    "IGNORECASE": int(re.I),
    "I": int(re.I),
    "DOTALL": int(re.S),
    "MULTILINE": int(re.M),
}
