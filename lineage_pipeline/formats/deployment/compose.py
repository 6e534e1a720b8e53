"""Compose files. A service is a job if it runs a script or moves data."""

import posixpath
import re
from dataclasses import replace
from typing import Any

from lineage_pipeline.formats.deployment.jobs import finish, is_check, named_values, possible_job, words
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.files.containers import image_named, is_server, run_container
from lineage_pipeline.sdk.files.images import Image, read_image, with_variables
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(\S*))""", re.MULTILINE
)
_WORD = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*'|[^\s"'])++""", re.DOTALL)
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'([^']*)'""", re.DOTALL)
_ESCAPED = re.compile(r'\\(["\\])')
_BASE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_USED_KEYS = ("image", "build", "command", "entrypoint", "environment", "env_file", "volumes", "working_dir")


def read(text: str, context: Context) -> None:
    recorder, folder = context.recorder, posixpath.dirname(context.path)
    services = section(load_yaml(text, context.path), "services")
    variables = _env_file(posixpath.join(folder, ".env"), recorder)
    places = {name: name.place for name in services if isinstance(name, Text) and not is_check(name)}
    for name, place in places.items():
        layers = [_filled(layer, variables, recorder) for layer in _layers(name, services, context)]
        service = {key: value for layer in layers for key, value in layer.items()}
        environment = {key: value for layer in layers for key, value in _environment(layer, variables, context).items()}
        image = text_at(service, "image")
        with possible_job(recorder, name, place.line, is_server=is_server(image)):
            entrypoint, command = (_split(service.get(key), place) for key in ("entrypoint", "command"))
            built = _image(service, folder, place, recorder)
            run_container(recorder, place, image, entrypoint, command, environment, built=built, is_service=True)
    jobs = {name: recorder.jobs[name] for name in places if name in recorder.jobs and recorder.jobs[name].steps}
    for name, job in jobs.items():
        with recorder.recording(job):
            stated = (*texts(services, name, "depends_on"), *section(services, name, "depends_on"))
            for earlier in filter(jobs.__contains__, stated):
                recorder.relate(places[name], EdgeKind.DEPENDS_ON, recorder.job_name(jobs[earlier]))
    finish(context)


def _layers(name: str, services: PlacedMapping, context: Context) -> list[PlacedMapping]:
    """What the service overrides or extends, and then the service itself."""
    own, folder = section(services, name), posixpath.dirname(context.path)
    layers = [section(services, text_at(own, "extends", "service") or text_at(own, "extends")), own]
    paths = (posixpath.join(folder, file) for file in _BASE_FILES if not context.path.endswith(_BASE_FILES))
    is_override = own.keys() & {"command", "entrypoint", "environment", "env_file"}
    if is_override and (base := next(filter(context.recorder.has_file, paths), None)):
        layers.insert(0, section(load_yaml(context.tree.text(base) or "{}", base), "services", name))
    return [PlacedMapping((key, layer[key]) for key in _USED_KEYS if key in layer) for layer in layers]


def _filled(value: Any, variables: dict[str, Text], recorder: Recorder) -> Any:
    if isinstance(value, list):
        return [_filled(item, variables, recorder) for item in value]
    if isinstance(value, dict):
        return PlacedMapping((key, _filled(item, variables, recorder)) for key, item in value.items())
    return with_variables(value, variables, recorder) if isinstance(value, Text) else value


def _env_file(path: str, recorder: Recorder) -> dict[str, Text]:
    text = file_text(recorder, posixpath.normpath(path))
    values: dict[str, Text] = {}
    for found in _ASSIGNMENT.finditer(text or ""):
        assert text is not None
        value = text.group(found, found.lastindex or 0)
        values[found[1]] = value if found[3] is not None else with_variables(value, values, recorder)
    return values


def _environment(service: PlacedMapping, variables: dict[str, Text], context: Context) -> dict[str, Text]:
    environment: dict[str, Text] = {}
    for path in (*texts(service, "env_file"), *(text_at(entry, "path") for entry in entries(service, "env_file"))):
        environment |= _env_file(posixpath.join(posixpath.dirname(context.path), path), context.recorder)
    return environment | _assignments(service.get("environment"), variables, context.recorder.here(1))


def _assignments(stated: object, variables: dict[str, Text], place: Span) -> dict[str, Text]:
    """A mapping, or a list of `NAME=value`. A name alone takes the variable's value."""
    pairs = {
        item.partition("=")[0]: item.part(item.index("=") + 1) if "=" in item else None for item in texts(stated)
    } | section(stated)
    return named_values({name: variables.get(name) if value is None else value for name, value in pairs.items()}, place)


def _split(command: object, place: Span) -> list[Text]:
    """A string is split as by a shell, but no shell runs it."""
    if not isinstance(command, Text):
        return words(command, place)

    def unquoted(word: Text) -> Text:
        return word.sub(
            _QUOTED,
            lambda at: word.group(at, 2) if at[1] is None else word.group(at, 1).sub(_ESCAPED, lambda sign: sign[1]),
        )

    return [unquoted(command.group(found)) for found in _WORD.finditer(command)]


def _image(service: dict[str, Any], folder: str, place: Span, recorder: Recorder) -> Image:
    """With the folders that are mounted into it."""

    def inside(path: str) -> str:
        return posixpath.normpath(posixpath.join(folder, re.sub(r"^zqhole\d+x", ".", path)))

    if build := service.get("build"):
        context = inside(text_at(build) or text_at(build, "context"))
        dockerfile = posixpath.normpath(posixpath.join(context, text_at(build, "dockerfile") or "Dockerfile"))
        arguments = _assignments(dig(build, "args"), {}, place)
        image = read_image(recorder, dockerfile, context=context, stage=text_at(build, "target"), arguments=arguments)
    else:
        image = image_named(recorder, text_at(service, "image"), place)
    mounts = [volume.split(":")[:2] for volume in texts(service, "volumes") if ":" in volume]
    mounts += [[text_at(volume, "source"), text_at(volume, "target")] for volume in entries(service, "volumes")]
    mounted = tuple((target, (inside(source),)) for source, target in mounts if source.startswith((".", "zqhole")))
    return replace(image, contents=image.contents + mounted, workdir=text_at(service, "working_dir") or image.workdir)
