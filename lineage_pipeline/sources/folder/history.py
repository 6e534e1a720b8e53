"""A folder as an earlier commit had it. Git only reads objects here, so no hook or filter of the repository runs."""

import os
from pathlib import Path

from lineage_pipeline.formats.claims import claim_by_name
from lineage_pipeline.model.errors import SettingsError
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.sources.folder.origin import OFFLINE
from lineage_pipeline.sources.folder.repository import enclosing_repository


def copy_as_of(folder: Path, ref: str, to: Path) -> None:
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # Else the import fails where Git is not installed.
    import git

    if (repository := enclosing_repository(folder.resolve())) is None:
        raise SettingsError(f"{folder} is in no Git repository, so it has no {ref}")
    prefix = f"{repository.prefix}/" if repository.prefix else ""
    try:
        with git.Repo(repository.top, expand_vars=False) as repo:
            repo.git.update_environment(**OFFLINE)
            repo.git.set_persistent_git_options(c="core.fsmonitor=false")
            commit = repo.git.rev_parse("--verify", "--end-of-options", f"{ref}^{{commit}}")
            listing: bytes = repo.git.ls_tree("-r", "-z", commit, "--", prefix or ".", stdout_as_string=False)
            for entry in filter(None, listing.split(b"\0")):
                details, _, name = os.fsdecode(entry).partition("\t")
                mode, _, blob = details.split()
                parts = name.removeprefix(prefix).split("/")
                if mode.startswith("100") and {"", "..", ".git"}.isdisjoint(map(str.lower, parts)):
                    (file := to.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                    try:
                        file.write_bytes(repo.git.get_object_data(blob)[3])
                    except ValueError:  # A partial clone lacks large files, and most of those are never read.
                        if not isinstance(claim_by_name(name), Unread):
                            raise
    except (git.GitError, ValueError):
        raise SettingsError(
            f"Git cannot read {ref} in {repository.top}. A shallow or partial clone may have to fetch it first."
        ) from None
