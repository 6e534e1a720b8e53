"""Lists a source's files, and queues the new and changed ones."""

import os

from msgspec import Struct, structs

from lineage_pipeline.config.folder import Folder
from lineage_pipeline.config.rules import SKIP, FileSettings
from lineage_pipeline.formats.claims import claim_by_name, claims_by_project
from lineage_pipeline.model.run import Rework
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.sources.folder.gitignore import Ignores
from lineage_pipeline.sources.folder.origin import folder_name
from lineage_pipeline.sources.folder.repository import enclosing_repository
from lineage_pipeline.sources.folder.walk import ListedFile, walk
from lineage_pipeline.stages.progress import Progress
from lineage_pipeline.stages.settings import load_settings
from lineage_pipeline.store.keys import cache_key, digest
from lineage_pipeline.store.queue import Queue, QueuedObject


class Candidate(Struct, frozen=True, array_like=True):
    """A file that has to be opened. With no format, its content will decide."""

    file: ListedFile
    format: str | None

    @property
    def queued(self) -> QueuedObject:
        return QueuedObject(self.file.path, self.file.fingerprint)


class Inventory(Struct, frozen=True):
    """`queue_name` tells apart folders of one name that share a store. `notices` are for the operator."""

    source: str
    queue_name: str
    root: bytes
    regular_files: dict[str, bytes]
    candidates: tuple[Candidate, ...]
    unread: dict[str, Unread]
    notices: tuple[str, ...]


def take_inventory(folder: Folder, queue: Queue, progress: Progress) -> tuple[Inventory, Rework]:
    settings = load_settings(folder)
    repository = enclosing_repository(settings.root)
    source = folder.name or folder_name(settings.root, repository)
    progress.start(f"Listing {source}", 0)
    listing = dict(sorted(walk(settings.root, repository.ignores if repository else Ignores())))
    files = {path: file for path, file in listing.items() if isinstance(file, ListedFile)}
    unread = {path: reason for path, reason in listing.items() if isinstance(reason, Unread)}

    candidates, in_projects = [], claims_by_project(files)
    for path, file_settings in settings.by_path(list(files)).items():
        claim = _claim(files[path], file_settings, in_projects.get(path))
        if isinstance(claim, Unread):
            unread[path] = claim
        else:
            # What the sweep finds depends on the format and on our code, as well as on the file.
            fingerprint = cache_key(files[path].fingerprint, claim or "")
            candidates.append(Candidate(structs.replace(files[path], fingerprint=fingerprint), claim))

    root = os.fsencode(settings.root)
    queue_name = digest(source, root)
    queued = queue.sync(queue_name, dict(candidate.queued for candidate in candidates))
    idle_rules = (rule for rule in settings.rules if not any(map(rule.captures, files)))
    notices = tuple(f"{rule.place}: this rule matches no file in {source}" for rule in idle_rules)
    locations = {path: file.location for path, file in files.items()}
    inventory = Inventory(source, queue_name, root, locations, tuple(candidates), unread, notices)
    return inventory, Rework(len(candidates), queued)


def _claim(file: ListedFile, settings: FileSettings, in_project: str | None) -> str | Unread | None:
    if settings.format == SKIP:
        return Unread("skipped by a rule")
    claim = settings.format or in_project or claim_by_name(file.path)
    return Unread("empty") if file.size == 0 and not isinstance(claim, str) else claim
