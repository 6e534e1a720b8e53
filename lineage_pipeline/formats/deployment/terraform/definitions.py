"""A resource that defines a job, and the way from the address of its code back to the source's files."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from lineage_pipeline.formats.deployment.jobs import defined_job, named_values
from lineage_pipeline.formats.deployment.terraform.modules import Resource
from lineage_pipeline.formats.deployment.terraform.values import as_mapping
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.files.jobs import run_function
from lineage_pipeline.sdk.files.paths import ROOT, nearest
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import RecordedJob, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_BY_FOLDER_NAME = Basis(Confidence.INFERRED, "the file is the only one that fits the handler and the function's name")
# Resources that upload a file, and the argument that says to where.
_UPLOADS = {
    "aws_s3_object": "key",
    "aws_s3_bucket_object": "key",
    "google_storage_bucket_object": "name",
    "databricks_notebook": "path",
    "databricks_workspace_file": "path",
    "databricks_dbfs_file": "path",
    "databricks_file": "path",
}


@dataclass
class Definition:
    """`place` is that of the block in the file being read: the resource itself, or the call of its module."""

    resource: Resource
    recorder: Recorder
    place: Span

    @property
    def transfers(self) -> Transfers:
        return Transfers(self.recorder, self.place)

    def job(self, label: str = "", *, kind: str = "task", schedule: str = "") -> AbstractContextManager[RecordedJob]:
        address = self.resource.address
        return defined_job(self.recorder, address, self.place.line, label=label, kind=kind, schedule=schedule)

    def gap(self, reason: str, code: GapCode = GapCode.OPERATION_UNSUPPORTED) -> None:
        self.recorder.report(self.place, code, f"{self.resource.label}: {reason}")

    def values(self, *names: str) -> dict[str, Text]:
        """A map of strings."""
        return named_values(self.resource.document(*names), self.place)

    def uploaded(self, address: Text) -> Text:
        """The file that Terraform uploads to this address. If it uploads none, the address itself."""
        source = self._source_of(address)
        path = source and self.resource.module.run.path(source)
        return Text(f"{ROOT}/{path}", address.place) if path and self.recorder.has_file(path) else source or address

    def run_handler(self, file: str, function: Text, packages: Iterable[Text], environment: dict[str, Text]) -> None:
        """Calls a function in a `file` of the first of these `packages` that is known: an archive or a folder."""
        packages = list(filter(None, packages))
        path, is_certain = self._packed_file(file, packages), True
        if path is None:
            path, is_certain = self._likely_file(file, packages), False
        if path is None:
            self.gap(f"the handler {file} is not among the files", GapCode.JOB_NOT_FOUND)
            return
        found = Text(f"{ROOT}/{path}", function.place)
        found = found if is_certain else found.weakened(_BY_FOLDER_NAME)
        run_function(self.recorder, self.place, found, function, Parameters(environment=environment))

    def _source_of(self, address: Text) -> Text | None:
        for module in self.resource.module.outwards():
            uploads = [
                (upload.text(_UPLOADS[upload.type]).lstrip("/"), upload) for upload in module.resources(*_UPLOADS)
            ]
            for key, upload in sorted(uploads, key=lambda pair: -len(pair[0])):
                if key and f"/{address}".endswith(f"/{key}"):
                    content = upload.text("content")
                    file = content.main_file() if content else ".tf"
                    if not file.endswith(".tf"):
                        return Text(posixpath.relpath(file, module.run.folder or "."), content.place)
                    if source := upload.text("source"):
                        return source
        return None

    def _packed_file(self, file: str, packages: list[Text]) -> str | None:
        run = self.resource.module.run
        sources = [self._source_of(package) or package for package in packages]
        for archive in self.resource.module.resources_around("archive_file"):
            if archive.text("output_path") in sources:
                sources += [archive.text("source_dir"), archive.text("source_file")]
                contents = (as_mapping(part).get("content") for part in archive.inner("source"))
                if own := [text.main_file() for text in contents if isinstance(text, Text) and text.whole_file]:
                    sources += [Text(posixpath.relpath(path, run.folder or "."), self.place) for path in own]
        paths = (run.path(source) for source in sources if source)
        candidates = (path if f"/{path}".endswith(f"/{file}") else posixpath.join(path, file) for path in paths)
        return next(filter(self.recorder.has_file, map(posixpath.normpath, candidates)), None)

    def _likely_file(self, file: str, packages: list[Text]) -> str | None:
        """Many functions have a `main.py`, so its folder must be named like the function or its archive."""
        names = _folded(" ".join([*packages, self.resource.text("function_name"), self.resource.address]))
        found = self.recorder.tree.find(file)
        fitting = [path for path in found if (folder := _own_folder(path, file)) and f"_{folder}_" in f"_{names}_"]
        longest = max((len(_own_folder(path, file)) for path in fitting), default=0)
        fitting = [path for path in fitting if len(_own_folder(path, file)) == longest]
        return nearest(fitting, self.place.file) if fitting else found[0] if len(found) == 1 else None


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", name.lower())


def _own_folder(path: str, file: str) -> str:
    folders = [folder for folder in path[: -len(file)].split("/") if folder not in ("", "src", "app", "code")]
    return _folded(folders[-1]) if folders else ""


Reader = Callable[[Definition], None]
