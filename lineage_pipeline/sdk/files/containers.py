"""Follows what a container runs."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.files.images import Image, find_dockerfile, read_image
from lineage_pipeline.sdk.files.jobs import run_function, run_job
from lineage_pipeline.sdk.files.paths import ROOT
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_SCRIPT = re.compile(r"(?<![^\s\"'=<])[\w./-]+\.(?:py|sh|sql|ipynb|R)(?![\w./-])")
_HANDLER = re.compile(r"([\w.]+)\.(\w*handler\w*)")
_SERVER = re.compile(
    r"(?:.*[/-])?(?:postgres(?:ql)?|postgis|timescaledb|mysql|mariadb|mssql|oracle|mongo(?:db)?|redis|memcached|"
    r"clickhouse|cassandra|elasticsearch|opensearch|kibana|kafka|zookeeper|schema-registry|rabbitmq|minio|localstack|"
    r"azurite|nginx|traefik|envoy|haproxy|grafana|prometheus|metabase|superset|pgadmin4|adminer|trino|airflow|"
    r"cloud-?sql-proxy|gce-proxy|fluent-?(?:bit|d)|datadog/agent|otel-collector|xray-daemon|busybox|curl)"
    r"(?:[-/](?:server|db|xe))?(?:[:@].*)?"
)
# The programs that these images start with, so that a definition gives only the arguments.
_ENTRYPOINTS = {
    "amazon/aws-cli": "aws",
    "aws-cli/aws-cli": "aws",
    "dbt-labs/dbt-": "dbt",
    "cloud-builders/gsutil": "gsutil",
}


def is_server(image: str) -> bool:
    """Whether it is a well-known image that holds none of the estate's code, such as `postgres:16`."""
    return _SERVER.fullmatch(image) is not None


def image_named(recorder: Recorder, name: Text, place: Span) -> Image:
    """An image whose Dockerfile is not among the files is empty."""
    if dockerfile := find_dockerfile(recorder, name, place.file):
        return read_image(recorder, dockerfile)
    return Image(entrypoint=tuple(Text(program, name.place) for mark, program in _ENTRYPOINTS.items() if mark in name))


def run_container(
    recorder: Recorder,
    place: Span,
    image: Text,
    command: Sequence[Text] = (),
    arguments: Sequence[Text] = (),
    environment: Mapping[str, Text] | None = None,
    *,
    built: Image | None = None,
    is_service: bool = False,
) -> None:
    """As in Kubernetes, `command` replaces the image's ENTRYPOINT and `arguments` replace its CMD.

    `built` is the image, where the caller knows more of it than its name. A service may run any program without a gap.
    """
    built = built or image_named(recorder, image, place)
    environment = {**built.environment, **(environment or {})}
    words = [*(command or built.entrypoint), *(arguments or (() if command else built.command))]
    is_own_script = not command or not _scripts(words).isdisjoint(_scripts([*built.entrypoint, *built.command]))
    if built.dockerfile not in ("", recorder.tree.path) and words and is_own_script and not recorder.muted:
        recorder.builder.absorb(built.dockerfile)  # This run knows more than the Dockerfile alone.
    words = [_with_scripts_located(word, built, recorder) for word in words]
    if not words or words[0].startswith("-"):
        if not is_service and not is_server(image):
            recorder.report(place, GapCode.JOB_NOT_FOUND, f"what the image {image} runs is not among the files")
    elif len(words) == 1 and (handler := _HANDLER.fullmatch(words[0])):  # An image for AWS Lambda.
        path = _with_scripts_located(words[0].changed(f"{handler[1].replace('.', '/')}.py"), built, recorder)
        run_function(recorder, words[0].place, path, handler[2], Parameters(environment=environment))
    elif words[0].startswith(ROOT) and words[0].endswith(".sh") and _runs_its_arguments(words[0], recorder):
        run_job(recorder, place, words[0], Parameters(environment=environment))
        recorder.run_command(place, words[1:], environment, _folder(built, place, recorder))
    else:
        must_be_known = not is_service and not is_server(image)
        recorder.run_command(place, words, environment, _folder(built, place, recorder), must_be_known=must_be_known)


def _scripts(words: Sequence[Text]) -> set[str]:
    return {posixpath.basename(path) for word in words for path in _SCRIPT.findall(word)}


def _with_scripts_located(word: Text, image: Image, recorder: Recorder) -> Text:
    def located(found: re.Match[str]) -> str:
        beside = [posixpath.join(posixpath.dirname(image.dockerfile), found[0])] if image.dockerfile else []
        path = next(filter(recorder.has_file, (*image.sources_of(found[0]), *beside)), None)
        return f"{ROOT}/{path}" if path else found[0]

    return word.sub(_SCRIPT, located)


def _runs_its_arguments(script: Text, recorder: Recorder) -> bool:
    text = recorder.tree.text(script.removeprefix(f"{ROOT}/")) or ""
    return re.search(r'^\s*(?:exec\s+)?"\$@"\s*$', text, re.MULTILINE) is not None


def _folder(image: Image, place: Span, recorder: Recorder) -> Text | None:
    """The folder of the source that is the container's working folder."""
    folders = (folder for folder in image.sources_of(".") if folder == "." or recorder.tree.below(folder))
    folder = next(folders, None)
    return Text(f"{ROOT}/{folder}", place) if folder not in (None, ".") else None
