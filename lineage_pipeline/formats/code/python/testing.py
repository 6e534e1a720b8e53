"""Tells a test from a pipeline that only has a name like one, such as `ab_tests.py`."""

import ast
import posixpath
import re

from lineage_pipeline.formats.code.python.source import parsed

_TEST_NAME = re.compile(r"test_.*|.*_tests?\.py|tests\.py|conftest\.py")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|unit_?tests?|integration_tests?)/")
_FRAMEWORK = re.compile(
    r"^\s*(?:import|from) (?:pytest|unittest|nose2?|hypothesis|doctest|absl\.testing|django\.test|mock|moto)\b", re.M
)
# Constructors and decorators by which a scheduler finds a pipeline.
_PIPELINES = {"DAG", "dag", "flow", "asset", "multi_asset", "job", "Definitions"}
_CHECK = re.compile(r"_*(?:assert|expect|verify)", re.IGNORECASE)

_Function = ast.FunctionDef | ast.AsyncFunctionDef


def is_test(text: str, path: str) -> bool:
    """A test runner has to find it by its name, and nothing else may run it."""
    if not _TEST_NAME.fullmatch(posixpath.basename(path).lower()):
        return False
    if _FRAMEWORK.search(text):
        return True
    body = parsed(text)[0]
    members = [*body, *(member for node in body if isinstance(node, ast.ClassDef) for member in node.body)]
    tests = [node for node in members if isinstance(node, _Function) and node.name.startswith("test")]
    if not tests or any(map(_defines_pipeline, body)):
        return False
    checking = sum(map(_checks, tests))
    if _is_run_as_script(body, {test.name for test in tests}):
        # Some call their tests from a main, but then each of those checks something.
        return checking == len(tests) and (checking > 1 or _TEST_FOLDER.search(path.lower()) is not None)
    return checking > 0 or (_TEST_FOLDER.search(path.lower()) is not None and not all(map(_returns_value, tests)))


def _defines_pipeline(statement: ast.stmt) -> bool:
    if isinstance(statement, _Function | ast.ClassDef):
        return any(_name(decorator) in _PIPELINES for decorator in statement.decorator_list)
    return any(isinstance(node, ast.Call) and _name(node) in ("DAG", "Definitions") for node in ast.walk(statement))


def _is_run_as_script(body: list[ast.stmt], test_names: set[str]) -> bool:
    top_level = (statement for statement in body if not isinstance(statement, _Function | ast.ClassDef))
    nodes = (node for statement in top_level for node in ast.walk(statement))
    return any(
        (isinstance(node, ast.Constant) and node.value == "__main__")
        or (isinstance(node, ast.Call) and _name(node) in test_names)
        for node in nodes
    )


def _checks(function: _Function) -> bool:
    return any(
        isinstance(node, ast.Assert) or (isinstance(node, ast.Call) and _CHECK.match(_name(node)))
        for node in ast.walk(function)
    )


def _returns_value(function: _Function) -> bool:
    return isinstance(last := function.body[-1], ast.Return) and last.value is not None


def _name(node: ast.expr) -> str:
    """The last word of what is called or named: `DAG` for `airflow.DAG("x")`."""
    named = node.func if isinstance(node, ast.Call) else node
    return named.attr if isinstance(named, ast.Attribute) else named.id if isinstance(named, ast.Name) else ""
