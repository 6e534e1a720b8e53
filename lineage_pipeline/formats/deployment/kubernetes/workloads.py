"""Records what a Job, a CronJob, a Spark application or a long-running workload runs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from lineage_pipeline.formats.deployment.jobs import (
    defined_job,
    named_values,
    naming_data_if_unseen,
    possible_job,
    scalar,
    words,
)
from lineage_pipeline.sdk.documents import PlacedMapping, entries, section, text_at
from lineage_pipeline.sdk.files.containers import image_named, is_server, run_container
from lineage_pipeline.sdk.files.jobs import run_class, run_job
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_SERVICES = ("Deployment", "StatefulSet")
KINDS = ("CronJob", "Job", "SparkApplication", "ScheduledSparkApplication", *_SERVICES)
_REFERENCE = re.compile(r"\$\$(?=\()|\$\((\w+)\)")

ConfigMaps = Callable[[str], Mapping[str, Text]]


def record_workload(
    recorder: Recorder, symbol: str, place: Span, workload: PlacedMapping, config_maps: ConfigMaps
) -> None:
    kind, spec = text_at(workload, "kind"), section(workload, "spec")
    while inner := section(spec, "jobTemplate") or section(spec, "template"):
        spec = section(inner, "spec") or inner
    containers = [*entries(spec, "initContainers"), *entries(spec, "containers")]
    if is_service := kind in _SERVICES:
        are_servers = all(is_server(text_at(container, "image")) for container in containers)
        job = possible_job(recorder, symbol, place.line, is_server=are_servers)
    else:
        label = f"cloudrun:{symbol}" if text_at(workload, "apiVersion").startswith("run.googleapis") else ""
        job = defined_job(recorder, symbol, place.line, label=label, schedule=text_at(workload, "spec", "schedule"))
    with job:
        if kind.endswith("SparkApplication"):
            _run_spark(recorder, place, spec, config_maps)
        for container in containers:
            own = container.place if container.place.file == place.file else place
            environment, image = _environment(container, config_maps, recorder), text_at(container, "image")
            command, arguments = (
                [_expanded(word, environment, recorder) for word in words(container.get(key), own)]
                for key in ("command", "args")
            )
            built = image_named(recorder, image, own)
            built = replace(built, workdir=text_at(container, "workingDir") or built.workdir)
            with naming_data_if_unseen(recorder, own, Parameters([*command, *arguments], environment)):
                run_container(recorder, own, image, command, arguments, environment, built=built, is_service=is_service)


def _run_spark(recorder: Recorder, place: Span, spec: PlacedMapping, config_maps: ConfigMaps) -> None:
    environment = _environment(section(spec, "driver"), config_maps, recorder)
    parameters = Parameters(
        words(spec.get("arguments"), place), environment, named_values(spec.get("sparkConf"), place)
    )
    if main := text_at(spec, "mainClass"):
        run_class(recorder, place, main, parameters)
    else:
        run_job(recorder, place, text_at(spec, "mainApplicationFile"), parameters)


def _environment(container: PlacedMapping, config_maps: ConfigMaps, recorder: Recorder) -> dict[str, Text]:
    """Secrets are never looked up."""
    environment: dict[str, Text] = {}
    for source in entries(container, "envFrom"):
        if name := text_at(source, "configMapRef", "name"):
            environment |= {text_at(source, "prefix") + key: value for key, value in config_maps(name).items()}
    for variable in entries(container, "env"):
        name, value = text_at(variable, "name"), scalar(variable.get("value"), variable.place)
        if value is not None:
            value = _expanded(value, environment, recorder)
        elif reference := section(variable, "valueFrom", "configMapKeyRef"):
            value = config_maps(text_at(reference, "name")).get(text_at(reference, "key"))
        environment[name] = recorder.hole(name, variable.place) if value is None else value
    return environment


def _expanded(text: Text, environment: Mapping[str, Text], recorder: Recorder) -> Text:
    """`$(DAY)` is a variable. One in lower case that is not set may be a shell's command, as in `$(date)`."""

    def value(found: re.Match[str]) -> str:
        if not (name := found[1]):
            return "$"
        return environment.get(name, recorder.hole(name, text.place) if name.isupper() else text.group(found))

    return text.substituted([(*found.span(), value(found)) for found in _REFERENCE.finditer(text)], CONSTANT_ELSEWHERE)
