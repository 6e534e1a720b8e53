"""Builds folders and Git repositories for tests."""

import os
import re
import subprocess
import time

from lineage_pipeline.sources.folder.walk import fingerprint


def write_tree(root, files):
    """`files` maps relative paths to text or bytes."""
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def files_in(listing):
    """From one text, in which a line such as `-- models/a.sql` starts each file."""
    _, *pieces = re.split(r"(?m)^-- (\S+)\n", listing.read_text())
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def git(folder, *arguments):
    """Runs Git with none of the user's own settings."""
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", f"core.excludesFile={os.devnull}"]
    command = ["git", "-C", folder, *settings, *arguments]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.strip()


def commit_tree(root, files, remote=None):
    """Returns the commit."""
    git(write_tree(root, files), "init")
    if remote:
        git(root, "remote", "add", "origin", remote)
    git(root, "add", ".")
    git(root, "commit", "-m", "Add files")
    return git(root, "rev-parse", "HEAD")


def let_files_rest(root):
    """Waits until the files are old enough for their fingerprints to be trusted."""
    for status in [path.stat() for path in root.rglob("*")]:
        while fingerprint(status, time.time_ns()) != fingerprint(status, time.time_ns() + 1):
            time.sleep(0.02)
