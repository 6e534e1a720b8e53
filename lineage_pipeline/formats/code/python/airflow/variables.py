"""Gives Airflow's Variables the values that the repository's files set, for `Variable.get` and for `{{ var.value.x }}`.

Teams keep them in files for `airflow variables import`, in Astronomer's `airflow_settings.yaml`, and as
`AIRFLOW_VAR_X` in an environment. Production's files count if there are any, and environments are never mixed.
"""

import posixpath
import re
from dataclasses import dataclass, field
from functools import partial

from lineage_pipeline.formats.code.python.libraries.settings import settings_in, template_variables
from lineage_pipeline.formats.code.python.parameters.environment_files import (
    ENVIRONMENT_FILE,
    NOT_REAL,
    assignments_in,
)
from lineage_pipeline.formats.code.python.parameters.inputs import is_placeholder, overridable, unknown
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.environments import Environment, environment_of, words_in
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, FROM_ENVIRONMENT, Text

_IMPORTED = (
    r"(?:(?<![a-z])(?:variables?|vars|airflow_settings)(?![a-z])[^/]*|(?<![a-z])(?:variables|vars)/[^/]+)"
    r"\.(?:json|ya?ml)$"
)
_PREFIX = "AIRFLOW_VAR_"
_OF_AIRFLOW = re.compile("airflow|composer|mwaa|astro")
_OF_ANOTHER_TOOL = re.compile(r"(?:^|/)(?:group_vars|host_vars|roles|ansible|terraform|\.github)/|\.tf")
_OTHER_PROJECTS = ("dbt_project.yml", "databricks.yml")
# `var.value.bucket`, `var.json.tables.orders` and `var.value.get('bucket', 'landing')`.
_IN_TEMPLATE = re.compile(
    r"""var\.(?:value|json)\.(?:get\(\s*['"](?P<key>[^'"]+)['"][^()]*\)|(?P<name>[\w-]+))(?P<inner>(?:\.[\w-]+)*)"""
)
# How many folders a file may lie apart from those above the DAG, unless its path says that it is Airflow's.
_FARTHEST = 2


@dataclass
class _Files:
    """The Variables of each file that counts, with the best environment first. They are read when first needed."""

    by_environment: dict[Environment, dict[str, dict[str, Value]]] = field(default_factory=dict)
    are_read: bool = False


def variable(call: Call) -> Value:
    """What `Variable.get` gives. One that is not known has the label that it has in a template."""
    name, default = call.as_text(call.get(0, "key")), call.get(1, "default", "default_var")
    label = f"var.value.{name}"
    if label in call.recorder.options.variables:
        return call.recorder.hole(label, call.place)
    if name not in call.recorder.options.variables and (stated := _stated(name, call)) is not MISSING:
        is_json = call.get(2, "deserialize_json") is True
        if is_json or not isinstance(stated, int | float):
            return _parsed(stated, call) if is_json else stated
    value = overridable(name, default, call)
    return unknown(label) if isinstance(value, Unknown) else value


def in_template(label: str, call: Call) -> Value:
    """What `var.value.bucket` or `var.json.tables.orders` prints. MISSING if it is not known."""
    if (found := _IN_TEMPLATE.fullmatch(label)) is None:
        return MISSING
    name = found["key"] or found["name"]
    if name in call.recorder.options.variables:
        return call.recorder.hole(name, call.place)
    value = _stated(name, call)
    if label.startswith("var.json"):
        value = dig(_parsed(value, call), *found["inner"].split(".")[1:])
    elif found["inner"]:
        return MISSING
    return value if isinstance(value, Text) else template_variables({"": value}, call).get("", MISSING)


def _parsed(value: Value, call: Call) -> Value:
    is_document = isinstance(value, Text) and value.lstrip().startswith(("{", "["))
    return parsed if is_document and (parsed := settings_in(value, call, is_json=True)) is not MISSING else value


def _stated(name: str, call: Call) -> Value:
    """MISSING if no file sets it, or if several that are equally near disagree."""
    if classify(name) is Naming.SECRET:
        return MISSING
    for environment, files in _files(call).items():
        values = {path: found[key] for path, found in files.items() for key in (name, name.upper()) if key in found}
        if not values:
            continue
        first, *others = values
        path = first if all(values[other] == values[first] for other in others) else None
        if (path := path or nearest(values, call.recorder.tree.path)) is None:
            return MISSING
        call.recorder.settings_used.add(path)
        return _usable(values[path], environment)
    return MISSING


def _usable(value: Value, environment: Environment) -> Value:
    """Only production's switches decide a test. Another file may be for a laptop, where a list is left empty."""
    if isinstance(value, Text):
        basis = CONSTANT_ELSEWHERE if environment is Environment.PRODUCTION else FROM_ENVIRONMENT
        return value.weakened(basis) if value and not is_placeholder(value) and "zqhole" not in value else MISSING
    is_filled = isinstance(value, list | dict) and bool(value)
    return value if is_filled or (environment is Environment.PRODUCTION and value is not None) else MISSING


def _files(call: Call) -> dict[Environment, dict[str, dict[str, Value]]]:
    known = call.machine.state(_Files)
    if known.are_read:
        return known.by_environment
    known.are_read = True
    paths = filter(partial(_may_be_airflows, call=call), call.recorder.tree.matching(f"{_IMPORTED}|{ENVIRONMENT_FILE}"))
    for environment, path in sorted((environment_of(path), path) for path in paths):
        named = known.by_environment.keys() - {Environment.UNSTATED, environment}
        if named and environment is not Environment.UNSTATED:
            break
        with call.machine.outside_branches():
            if variables := _variables_in(path, call):
                known.by_environment.setdefault(environment, {})[path] = variables
    return known.by_environment


def _may_be_airflows(path: str, call: Call) -> bool:
    """Ansible, Terraform, dbt and Databricks have files of variables too."""
    lowered, folder = path.lower(), posixpath.dirname(path)
    shared = posixpath.commonpath([folder, posixpath.dirname(call.recorder.tree.path)])
    apart = path.removeprefix(shared).lstrip("/")
    if NOT_REAL.intersection(words_in(apart)):
        return False
    if _OF_AIRFLOW.search(apart.lower()) or re.search(ENVIRONMENT_FILE, lowered):
        return apart.count("/") <= _FARTHEST or _OF_AIRFLOW.search(lowered) is not None
    is_of_other_project = any(call.recorder.has_file(posixpath.join(folder, name)) for name in _OTHER_PROJECTS)
    return apart.count("/") <= _FARTHEST and not is_of_other_project and not _OF_ANOTHER_TOOL.search(lowered)


def _variables_in(path: str, call: Call) -> dict[str, Value]:
    if (text := file_text(call.recorder, path)) is None:
        return {}
    if re.search(ENVIRONMENT_FILE, path.lower()):
        return {
            name.removeprefix(_PREFIX): value
            for name, value in assignments_in(text).items()
            if name.startswith(_PREFIX)
        }
    document = settings_in(text, call, is_json=path.lower().endswith(".json"))
    if isinstance(listed := dig(document, "airflow", "variables"), list):
        return {str(dig(entry, "variable_name")): dig(entry, "variable_value") for entry in listed}
    if not isinstance(document, dict):
        return {}
    # An export has a Variable's description beside its value.
    return {
        str(name): value["value"] if isinstance(value, dict) and value.keys() == {"value", "description"} else value
        for name, value in document.items()
    }
