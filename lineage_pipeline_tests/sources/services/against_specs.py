"""Holds the mocks' traffic against vendors' API descriptions, which may not be copied into this project.

    python -m lineage_pipeline_tests.sources.services.against_specs FOLDER

FOLDER has `<type>.json` or `<type>.yaml`: OpenAPI, Swagger or a Google discovery document. It prints each path, query
parameter and key of a reply that the description lacks.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import yaml

from lineage_pipeline_tests.mock_server import Reply
from lineage_pipeline_tests.sources.services.test_contract import SECRET, account, settings
from lineage_pipeline_tests.sources.services.vendors import VENDORS
from lineage_pipeline_tests.swept import Swept


def resolved(spec, node):
    while isinstance(node, dict) and "$ref" in node:
        keys, node = (
            node["$ref"].removeprefix("#/").split("/"),
            spec if node["$ref"][0] == "#" else spec.get("schemas", {}),
        )
        for key in keys:
            node = node.get(key, {})
    return node


def unknown_keys(spec, schema, value, path):
    forms, pending = [], [schema]
    while pending:
        if (form := resolved(spec, pending.pop())) not in forms:
            forms.append(form)
            pending += [part for key in ("allOf", "oneOf", "anyOf") for part in form.get(key, ())]
    if isinstance(value, list):
        for element in value:
            yield from unknown_keys(
                spec, {"anyOf": [form["items"] for form in forms if "items" in form]}, element, path
            )
    for key, inner in value.items() if isinstance(value, dict) else ():
        fitting = [form["properties"][key] for form in forms if key in form.get("properties", {})]
        fitting += [
            form["additionalProperties"] for form in forms if isinstance(form.get("additionalProperties"), dict)
        ]
        if fitting:
            yield from unknown_keys(spec, {"anyOf": fitting}, inner, f"{path}.{key}")
        elif any(form.get("properties") for form in forms):
            yield f"{path}.{key}"


def operations(spec):
    """Each as its method, path, parameters and the schemas of its replies."""
    for resource in spec.get("resources", {}).values():
        for method in resource["methods"].values():
            yield method["httpMethod"], method["path"], set(method.get("parameters", ())), [method.get("response", {})]
    for path, methods in spec.get("paths", {}).items():
        for method in {"get", "post"} & methods.keys():
            names = {
                resolved(spec, parameter).get("name")
                for owner in (methods, methods[method])
                for parameter in owner.get("parameters", ())
            }
            replies = [
                resolved(spec, reply) for code, reply in methods[method]["responses"].items() if str(code)[0] == "2"
            ]
            bodies = [
                body.get("schema", {}) for reply in replies for body in (reply, *reply.get("content", {}).values())
            ]
            yield method.upper(), path, names, bodies


def differences(kind, spec):
    with account(kind) as server, tempfile.TemporaryDirectory() as folder:
        Swept(Path(folder)).sweep(settings(kind, server))
    for request in server.requests:
        reply = given if isinstance(given := VENDORS[kind].answer(request), Reply) else Reply(given)
        fitting = [
            operation
            for operation in operations(spec)
            if operation[0] == request.method
            and re.search(re.sub(r"\{.*?\}", "[^/]+", operation[1]) + "$", request.path)
        ]
        if reply.status < 300 and not fitting:
            yield f"path {request.path}"
        elif reply.status < 300:
            _, path, names, bodies = max(fitting, key=lambda candidate: len(re.sub(r"\{.*?\}", "", candidate[1])))
            yield from (f"parameter {name} of {path}" for name in request.query.keys() - names)
            yield from (f"key {key}" for key in unknown_keys(spec, {"anyOf": bodies}, reply.body, path))


if __name__ == "__main__":
    os.environ["VENDOR_SECRET"] = SECRET
    for file in sorted(Path(sys.argv[1]).iterdir()):
        text = file.read_text(encoding="utf-8-sig")
        description = json.loads(text) if file.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)
        print(f"{file.stem}:", *sorted(set(differences(file.stem, description))) or ["agrees"], sep="\n  ")
