"""What a reader may learn of the other files of its source.

Each question is recorded with its answer, so the file is read again only when one of them changes.
"""

from collections.abc import Sequence
from typing import Any, Protocol


class Tree(Protocol):
    """The files of a source. Paths are relative to its root, with forward slashes."""

    @property
    def source(self) -> str: ...

    @property
    def path(self) -> str:
        """Of the file that is being read."""

    def text(self, path: str) -> str | None:
        """None for what is missing, binary or over the size limit."""

    def texts(self, paths: Sequence[str]) -> list[str | None]:
        """The `text` of each, which is quicker than asking for them one by one."""

    def find(self, tail: str) -> tuple[str, ...]:
        """The files whose path ends in these whole parts, in any letter case. `a/b.*` takes any suffix, or none."""

    def below(self, folder: str, suffix: str = "") -> tuple[str, ...]:
        """The files at any depth of a folder whose names end so, in any letter case. The root is the empty string."""

    def matching(self, pattern: str) -> tuple[str, ...]:
        """The files in whose lower-case path a regular expression is found. Never build one from scanned text."""


class TreeFrom:
    """The same files, for the reader of a script that the file at hand runs."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.source, self.path = tree.source, path
        self._tree = tree

    def text(self, path: str) -> str | None:
        return self._tree.text(path)

    def texts(self, paths: Sequence[str]) -> list[str | None]:
        return self._tree.texts(paths)

    def find(self, tail: str) -> tuple[str, ...]:
        return self._tree.find(tail)

    def below(self, folder: str, suffix: str = "") -> tuple[str, ...]:
        return self._tree.below(folder, suffix)

    def matching(self, pattern: str) -> tuple[str, ...]:
        return self._tree.matching(pattern)


class NotingTree:
    """As `TreeFrom`. It keeps its questions and their answers, which say whether a result holds for another tree."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.source, self.path = tree.source, path
        self._tree = tree
        self._answers: dict[tuple[str, tuple[object, ...]], object] = {}

    def text(self, path: str) -> str | None:
        return self.texts([path])[0]

    def texts(self, paths: Sequence[str]) -> list[str | None]:
        return list(self._noted("texts", tuple(paths)))

    def find(self, tail: str) -> tuple[str, ...]:
        return tuple(self._noted("find", tail))

    def below(self, folder: str, suffix: str = "") -> tuple[str, ...]:
        return tuple(self._noted("below", folder, suffix))

    def matching(self, pattern: str) -> tuple[str, ...]:
        return tuple(self._noted("matching", pattern))

    def agrees_with(self, tree: Tree) -> bool:
        return all(getattr(tree, method)(*arguments) == answer for (method, arguments), answer in self._answers.items())

    def _noted(self, method: str, *arguments: object) -> Any:
        answer = self._answers[method, arguments] = getattr(self._tree, method)(*arguments)
        return answer
