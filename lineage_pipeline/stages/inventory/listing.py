"""Lists a source's objects, and queues the new and changed ones."""

import math
from collections.abc import Sequence
from itertools import chain

from msgspec import Struct, structs

from lineage_pipeline.core.config.rules import SKIP, FileSettings, Rule
from lineage_pipeline.core.config.scope import Admission
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.keys import cache_key
from lineage_pipeline.formats.claims import claim_by_name, plugin_fingerprint
from lineage_pipeline.formats.registry import BY_MODEL
from lineage_pipeline.formats.second_look import MOST_SEARCHED_BYTES, is_searched
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.sources.source import WHOLE_SOURCE, CatalogSource, Listed, Listing, OpenSource, too_large
from lineage_pipeline.stages.inventory.settings import Layout

OUT_OF_SCOPE = Unread("out of scope")
_SKIPPED_BY_RULE = Unread("skipped by a rule")
_FAILED_CODES = (GapCode.SOURCE_STALE, GapCode.DEFINITION_HIDDEN)


class Candidate(Struct, frozen=True, array_like=True):
    """An object that has to be opened. With no format, its content will decide."""

    file: Listed
    format: str | None
    encoding: str | None = None


class Inventory(Struct, frozen=True):
    """The result of listing a source.

    `regular_files` are all that rules apply to, with their locations. `notices` are for the operator.

    `unsupported` has the fingerprints of the files whose names say that no reader takes them.
    """

    regular_files: dict[str, bytes]
    candidates: tuple[Candidate, ...]
    unread: dict[str, Unread]
    notices: tuple[str, ...]
    unsupported: dict[str, str] = {}


def take_inventory(
    source: OpenSource, resources: StageResources, scope: Admission | None = None, model: str = ""
) -> tuple[Inventory, Rework]:
    listing = list_source(source, resources, scope)
    return inventory_of(source, listing, layout_of(source, listing), resources, model)


def list_source(source: OpenSource, resources: StageResources, scope: Admission | None = None) -> Listing:
    resources.progress.start(f"Listing {source.name}", 0)
    return {
        path: found if scope is None or _is_in_scope(source, path, found, scope) else OUT_OF_SCOPE
        for path, found in sorted(source.list().items())
    }


def _is_in_scope(source: OpenSource, path: str, found: Listed | Unread, scope: Admission) -> bool:
    if path == WHOLE_SOURCE:
        return True
    is_failed_folder = path.endswith("/") and isinstance(found, Unread) and found.code in _FAILED_CODES
    return (scope.may_admit_below if is_failed_folder else scope.admits)(*source.names_of(path))


def layout_of(source: OpenSource, listing: Listing) -> Layout:
    return Layout(source, {path: found.location for path, found in listing.items() if isinstance(found, Listed)})


def inventory_of(
    source: OpenSource, listing: Listing, layout: Layout, resources: StageResources, model: str = ""
) -> tuple[Inventory, Rework]:
    """With the name of a `model`, files in a language that has no reader are queued for it."""
    settings, max_bytes = layout.settings, resources.limits.file_bytes
    files = {path: file for path, file in listing.items() if isinstance(file, Listed)}
    unread = {path: reason for path, reason in listing.items() if isinstance(reason, Unread)}
    # A link may stand for a folder, so a rule may name it with a closing slash or without.
    gaps = {path: (path.rstrip("/"), f"{path.rstrip('/')}/") for path, reason in unread.items() if reason.code}
    unread |= {path: _SKIPPED_BY_RULE for path, names in gaps.items() if _is_skipped(names, settings.rules)}
    candidates, in_projects = [], layout.in_projects
    # Only a file can be read in part. Any other object is held in memory whole while it is searched.
    is_folder, is_live = isinstance(source, FolderSource), isinstance(source, CatalogSource)
    most_searched = math.inf if is_folder else max(max_bytes, MOST_SEARCHED_BYTES)
    for path in files:
        file_settings = layout.stated[path]
        claim = _claim(files[path], file_settings, in_projects.get(path), most_searched)
        if model and isinstance(claim, Unread) and claim.code is GapCode.LANGUAGE_UNSUPPORTED:
            claim = BY_MODEL
        if isinstance(claim, Unread):
            unread[path] = claim
        elif not is_folder and files[path].size > (max_bytes if claim else most_searched):
            unread[path] = too_large(files[path].size, max_bytes)
        else:
            # What the sweep finds depends on the format, the cap, the settings and our code, as well as on the file.
            reader = model if model and claim in (None, BY_MODEL) else claim or ""
            terms = files[path].size > max_bytes, source.settings.dialect is None, file_settings.encoding
            as_read = repr(file_settings) if is_live else ""  # Some live objects are read as they are fetched.
            fingerprint = cache_key(files[path].fingerprint, reader, str(terms), as_read, plugin_fingerprint(path))
            candidates.append(
                Candidate(structs.replace(files[path], fingerprint=fingerprint), claim, file_settings.encoding)
            )
    queued = resources.queue.sync(
        source.queue_name, {candidate.file.path: candidate.file.fingerprint for candidate in candidates}
    )
    idle_rules = (rule for rule in settings.rules if not any(map(rule.captures, chain(files, *gaps.values()))))
    notices = tuple(f"{rule.place}: this rule matches no file in {source.name}" for rule in idle_rules)
    locations = {path: file.location for path, file in files.items()}
    unsupported = {
        path: files[path].fingerprint
        for path, why in unread.items()
        if why.code is GapCode.LANGUAGE_UNSUPPORTED and path in files
    }
    return Inventory(locations, tuple(candidates), unread, notices, unsupported), Rework(len(candidates), queued)


def _is_skipped(names: Sequence[str], rules: Sequence[Rule]) -> bool:
    formats = [rule.settings.format for rule in rules if rule.settings.format and any(map(rule.captures, names))]
    return formats[-1:] == [SKIP]


def _claim(file: Listed, settings: FileSettings, in_project: str | None, most_searched: float) -> str | Unread | None:
    if settings.format == SKIP:
        return _SKIPPED_BY_RULE
    claim = settings.format or in_project or claim_by_name(file.path)
    if isinstance(claim, Unread) and not claim.code and file.size <= most_searched and is_searched(file.path):
        claim = None
    return Unread("empty") if file.size == 0 and not isinstance(claim, str) else claim
