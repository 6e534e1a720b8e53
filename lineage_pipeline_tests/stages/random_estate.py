"""A seeded estate of SQL, dbt, Python and more, and random edits to it. Scan it with the dialect `postgres`.

estate = RandomEstate(seed)
write_tree(root, estate.files)
edit = estate.edit()
edit.apply(root)        # `edit.paths` are the files that were written or deleted
"""

import re
from random import Random
from typing import NamedTuple

from lineage_pipeline_tests.stages import estate_files as kinds
from lineage_pipeline_tests.trees import write_tree

# Two families of names that never meet, so an edit in one must leave the other alone.
FAMILIES = ("north", "south")

_IN_EVERY_FAMILY = (
    kinds.DBT_PROJECT,
    kinds.DBT_PROFILE,
    kinds.DBT_MACROS,
    kinds.DBT_SOURCES,
    kinds.DBT_MODEL,
    kinds.DBT_MODEL,
    kinds.PYTHON_MODULE,
)
_NAMES_OF_A_KIND = 4


class Edit(NamedTuple):
    """`changes` has the new text of each path, or None if it is deleted. Settings belong to no `family`."""

    action: str
    family: str | None
    changes: dict

    @property
    def paths(self):
        return sorted(self.changes)

    def apply(self, root):
        for path in (path for path, text in self.changes.items() if text is None):
            (root / path).unlink()
        write_tree(root, {path: text for path, text in self.changes.items() if text is not None})


class RandomEstate:
    """`files` maps each path to its text, or to bytes if it is not UTF-8. The first family gets `size` random files."""

    def __init__(self, seed, size=24, *, without=None):
        """It has no statement or file in which the pattern `without` is found."""
        self._unwanted = re.compile(without or "(?!)")
        self.files = {}
        self._random = Random(seed)
        self._origins = {}  # The kind and the family of each path.
        self._undo = []
        self._commit(self._new_file(kinds.SETTINGS, FAMILIES[0]))
        for family, count in zip(FAMILIES, (size, size // 6), strict=True):
            for kind in (*_IN_EVERY_FAMILY, *(self._any_kind() for _ in range(count))):
                self._commit(self._new_file(kind, family))

    def edit(self):
        """Changes `files`, and says how."""
        actions = {
            self._rewrite: 5,
            self._append: 3,
            self._shift_lines: 1,
            self._add: 5,
            self._delete: 3,
            self._rename: 2,
            self._change_several: 1,
            self._change_settings: 1,
            self._revert: 2 if self._undo else 0,
        }
        [action] = self._random.choices(list(actions), list(actions.values()))
        family = self._random.choices(FAMILIES, (5, 1))[0]
        changes = action(family)
        before = {path: self.files.get(path) for path in changes}
        if not (changes := {path: text for path, text in changes.items() if text != before[path]}):
            return self.edit()
        self._undo = [*self._undo[-3:], before]
        self._commit(changes)
        folders = {path.partition("/")[0] for path in changes}
        return Edit(action.__name__.strip("_"), folders.pop() if folders < set(FAMILIES) else None, changes)

    def _rewrite(self, family):
        path = self._any_path(family)
        return {path: self._text(self._origins[path], self._names(family))}

    def _append(self, family):
        path = self._any_path(family)
        kind = self._origins[path]
        if kind.most == 1:
            return {}
        return {path: self.files[path] + self._text(kind._replace(head="", most=1), self._names(family))}

    def _shift_lines(self, family):
        path = self._any_path(family)
        return {path: "\n" + self.files[path]} if isinstance(self.files[path], str) else {}

    def _add(self, family):
        return self._new_file(self._any_kind(), family)

    def _delete(self, family):
        return {self._any_path(family): None}

    def _rename(self, family):
        path = self._any_path(family)
        [new_path] = self._new_file(self._origins[path], family)
        return {path: None} | {new_path: self.files[path]}

    def _change_several(self, family):
        """As a checkout of another branch does."""
        return self._delete(family) | self._rewrite(family) | self._add(family) | self._add(family)

    def _change_settings(self, family):
        kind = self._random.choice((kinds.SETTINGS, kinds.ALIASES, kinds.ALIASES))
        return {kind.paths[0]: None} if self._random.random() < 0.15 else self._new_file(kind, family)

    def _revert(self, family):
        """Brings back texts that a cache still holds."""
        return self._random.choice(self._undo)

    def _commit(self, changes):
        self.files = {path: text for path, text in (self.files | changes).items() if text is not None}

    def _any_path(self, family):
        return self._random.choice([path for path in sorted(self.files) if path.startswith(f"{family}/")])

    def _any_kind(self):
        allowed = [kind for kind in kinds.FAMILY_KINDS if self._parts(kind)]
        return self._random.choices(allowed, [kind.weight for kind in allowed])[0]

    def _parts(self, kind):
        return [part for part in kind.parts if not self._unwanted.search(part)]

    def _new_file(self, kind, family):
        names = self._names(family)
        path = _filled(self._random.choice(kind.paths), names)
        self._origins[path] = kind
        return {path: self._text(kind, names)}

    def _text(self, kind, names):
        """The first part has the names that the path has, and the others have their own."""
        text = _filled(kind.head, names)
        for _ in range(self._random.randint(1, kind.most)):
            text += _filled(self._random.choice(self._parts(kind)), names) + "\n"
            names = self._names(names["f"])
        return text if kind.encoding == "utf-8" else text.encode(kind.encoding)

    def _names(self, family):
        sample = self._random.sample
        bare = dict(zip("abc", (f"t{number}" for number in sample(range(_NAMES_OF_A_KIND + 1), 3)), strict=True))
        return {
            "f": family,
            "k": str(self._random.randrange(1000, 9999)),
            **{key: f"{family}.{table}" for key, table in bare.items()},
            **{f"{key}_": table for key, table in bare.items()},
            **dict(zip("xy", sample("pqrs", 2), strict=True)),
            **dict(zip("nm", map(str, sample(range(_NAMES_OF_A_KIND), 2)), strict=True)),
        }


def _filled(template, names):
    return re.sub(r"<([a-z]_?)>", lambda placeholder: names[placeholder[1]], template)
