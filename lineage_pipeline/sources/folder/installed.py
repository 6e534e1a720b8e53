"""Recognises virtual environments and other folders of installed packages, which are not scanned."""

from collections.abc import Collection

NOT_SOURCE = {
    name: reason
    for reason, names in {
        "version control": ".git .hg .svn",
        "installed packages": "node_modules site-packages __pypackages__ .terraform .tox .nox",
        "a tool's cache": "__pycache__ .ipynb_checkpoints .mypy_cache .pytest_cache .ruff_cache __MACOSX",
    }.items()
    for name in names.split()
}
_ENVIRONMENT_PARTS = frozenset(
    {"pyvenv.cfg", "bin", "scripts", "include", "lib", "lib64", "share", "etc", "man", "src", "cachedir.tag"}
)


def is_environment(names: Collection[str]) -> bool:
    """By a folder's entries. `python -m venv .` makes one among a project's files, and those are still to be read."""
    if "conda-meta" in names:
        return True
    return "pyvenv.cfg" in names and all(name.lower() in _ENVIRONMENT_PARTS or name.startswith(".") for name in names)
