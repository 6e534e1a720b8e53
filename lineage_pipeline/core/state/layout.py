"""Creates the store's folder, readable by its owner only."""

from pathlib import Path

# Every file of the store starts with this, which is how discovery knows to pass over it.
FILE_PREFIX = "lineage-store."


def make_private_folder(folder: Path) -> None:
    """Mode 0700, unless it is somebody's folder of other things, such as /tmp."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077 and all(entry.name.startswith(FILE_PREFIX) for entry in folder.iterdir()):
        folder.chmod(0o700)
