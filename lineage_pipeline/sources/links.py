"""Decides how a symbolic link is reported. Links are never followed, so one that could lead to code is a gap."""

import posixpath

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.formats.claims import claim_by_name
from lineage_pipeline.sources.source import Listed, Listing


def link_out(path: str, target_name: str, *, is_folder: bool = False) -> Unread:
    """Only names are judged, since nothing outside the source is opened."""
    matters = is_folder or _could_hold_lineage(path, target_name)
    return Unread("a link out of the scanned folder", GapCode.LINK_NOT_FOLLOWED if matters else None)


def link_within(path: str, target: str, listing: Listing, *, is_folder: bool = False) -> Unread:
    """The target is read under its real path, and so only once, unless it is skipped there."""
    folders = (target[: at + 1] for at, character in enumerate(f"{target}/") if character == "/")
    around = (listing.get(f"{folder.rstrip('/')}/") for folder in folders)
    found = listing.get(target) or next(filter(None, around), None)
    if isinstance(found, Listed):
        is_hidden = isinstance(claim_by_name(path), str) and _is_skipped(claim_by_name(target))
    else:
        is_hidden = _is_skipped(found) and (is_folder or _could_hold_lineage(path, target))
    if is_hidden:
        return Unread(f"a link to {target}, which is not read", GapCode.LINK_NOT_FOLLOWED)
    return Unread(f"a link to {target}")


def _could_hold_lineage(path: str, target: str) -> bool:
    claims = claim_by_name(path), claim_by_name(target)
    if any(claim is not None and not _is_skipped(claim) for claim in claims):
        return True
    return claims == (None, None) and not posixpath.basename(path).startswith(".")


def _is_skipped(claim: object) -> bool:
    return isinstance(claim, Unread) and claim.code is None
