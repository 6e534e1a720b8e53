"""Kubernetes' manifests, and the templates of Helm charts."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.formats.deployment.jobs import finish, named_values
from lineage_pipeline.formats.deployment.kubernetes.helm import rendered
from lineage_pipeline.formats.deployment.kubernetes.workloads import KINDS, record_workload
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.files.globs import files_in
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.model import GapCode, Unparsable
from lineage_pipeline.sdk.text import Text

_SEPARATOR = re.compile(r"^---.*$", re.MULTILINE)
_KIND = re.compile(r"^kind:[ \t]*[\"']?(\w+)", re.MULTILINE)
_UNREAD_KINDS = ("Workflow", "CronWorkflow", "WorkflowTemplate")
_MOST_SEARCHED_FILES = 300


def read(text: str, context: Context) -> None:
    recorder, config_maps = context.recorder, cache(lambda name: _config_map(name, context))
    for kind, document in _documents(rendered(context.text, context)):
        if kind in _UNREAD_KINDS:
            context.gap(f"no reader for Argo's {kind}", document.stripped(), GapCode.LANGUAGE_UNSUPPORTED)
        elif kind in KINDS:
            try:
                workload = section(load_yaml(document, context.path))
            except Unparsable as error:
                context.gap(str(error), document.stripped(), GapCode.SYNTAX_ERROR)
                continue
            name = text_at(workload, "metadata", "name") or text_at(workload, "metadata", "generateName") or kind
            name = recorder.holes.restore(name)
            taken = sum(symbol.partition("~")[0] == name for symbol in recorder.jobs)
            symbol = f"{name}~{taken + 1}" if taken else name
            record_workload(recorder, symbol, workload.place, workload, config_maps)
    finish(context, may_hold_sql="{{" not in text)


def _documents(text: Text) -> Iterator[tuple[str, Text]]:
    cuts = [(0, 0), *(found.span() for found in _SEPARATOR.finditer(text)), (len(text), 0)]
    for (_, start), (end, _) in pairwise(cuts):
        if kind := _KIND.search(text[start:end]):
            yield kind[1], text.part(start, end)


def _config_map(name: str, context: Context) -> dict[str, Text]:
    """The nearest that has this name. Production's comes before other overlays, and before a Kustomize base."""
    tree, folder, suffixes = context.tree, posixpath.dirname(context.path), (".yaml", ".yml")
    beside = [path for suffix in suffixes for path in files_in(tree, folder, suffix)]
    named_so = [path for suffix in suffixes for path in tree.below("", suffix) if re.search("config|cm|env|kust", path)]
    above = posixpath.dirname(folder)
    overlays = [path for suffix in suffixes for path in tree.below(posixpath.dirname(above), suffix)]
    production = list(filter(is_production, overlays))
    over_base = [path for path in production if path.startswith(above)] if posixpath.basename(folder) == "base" else []
    for paths in [context.path], over_base, beside, production, overlays, named_so:
        found = {
            path: data
            for path in paths[:_MOST_SEARCHED_FILES]
            for own, data in _config_maps_in(path, context)
            if own == name
        }
        if path := nearest(found, context.path):
            return found[path]
    return {}


def _config_maps_in(path: str, context: Context) -> Iterator[tuple[str, dict[str, Text]]]:
    """Also those that Kustomize makes from literals."""
    if (text := file_text(context.recorder, path)) is None or "onfigMap" not in text:
        return
    with suppress(Unparsable):
        for kind, document in _documents(rendered(text, context)):
            if kind == "ConfigMap":
                config_map: PlacedMapping = section(load_yaml(document, path))
                yield text_at(config_map, "metadata", "name"), named_values(config_map.get("data"), config_map.place)
        for generator in entries(load_yaml(text, path), "configMapGenerator") if "configMapGenerator" in text else ():
            literals = (literal for literal in texts(generator, "literals") if "=" in literal)
            values = {pair.partition("=")[0]: pair.part(pair.index("=") + 1).stripped("\"'") for pair in literals}
            yield text_at(generator, "name"), values
