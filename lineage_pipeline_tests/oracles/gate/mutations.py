"""Random edits of an estate. They work on its text, and know nothing of what the scanner makes of it.

The estates spell keywords, types, built-in functions and values in capitals, so a word in lower case is a name.
"""

import re
from posixpath import basename, dirname
from typing import NamedTuple

_JINJA = {"ref", "config", "materialized", "ephemeral", "var", "grace_days", "macro", "endmacro", "for", "in", "endfor"}
_NAME = re.compile(r"\b[a-z][a-z_]+\b")
_NAME_IN_YAML = re.compile(r"(?:(?<=- name: )|(?<=field: )|(?<=ref\('))[a-z_]+")
_LISTED_LINE = re.compile(r"(?m)^ {4,}\S.*,(?:{% endfor %})?\n")


class Mutant(NamedTuple):
    edit: str
    files: dict[str, str]


def mutant(files, dice):
    kinds, weights = zip(*_WEIGHTS.items(), strict=True)
    return dice.choices(kinds, weights)[0](files, dice)


def _code(files):
    return [path for path in files if path.endswith(".sql")]


def _matches(files, pattern):
    return [(path, found) for path in _code(files) for found in re.finditer(pattern, files[path])]


def _names(files):
    found = [(path, name) for path, name in _matches(files, _NAME) if name[0] not in _JINJA]
    for path, text in files.items():
        if path.endswith(".csv"):
            found += [(path, name) for name in _NAME.finditer(text.partition("\n")[0])]
        elif path.startswith("models/") and path.endswith(".yml"):
            found += [(path, name) for name in _NAME_IN_YAML.finditer(text)]
    return found


def _replaced(files, path, found, new):
    text, line = files[path], files[path].count("\n", 0, found.start()) + 1
    edited = text[: found.start()] + new + text[found.end() :]
    return Mutant(f"{path}:{line}: {found[0].strip()!r} becomes {new.strip()!r}", files | {path: edited})


def _drop_item(files, dice):
    return _replaced(files, *dice.choice(_matches(files, _LISTED_LINE)), "")


def _typo(files, dice):
    path, name = dice.choice(_names(files))
    at = dice.randrange(1, len(name[0]))
    return _replaced(files, path, name, name[0][:at] + "x" + name[0][at + 1 :] + "q" * (name[0][at] == "x"))


def _rename_once(files, dice):
    path, name = dice.choice(_names(files))
    return _replaced(files, path, name, dice.choice(["renamed_thing", f"{name[0]}_new"]))


def _rename_in_file(files, dice):
    path, name = dice.choice(_names(files))
    return Mutant(f"{path}: every {name[0]} is renamed", files | {path: _renamed(files[path], name[0])})


def _rename_everywhere(files, dice):
    name = dice.choice(_names(files))[1][0]
    settings = ("dbt_project.yml", "profiles.yml")
    edited = {
        path.replace(f"/{name}.", f"/{name}_new."): text if path in settings else _renamed(text, name)
        for path, text in files.items()
    }
    return Mutant(f"{name} is renamed everywhere", edited)


def _renamed(text, name):
    return re.sub(rf"\b{name}\b", f"{name}_new", text)


def _break_syntax(files, dice):
    path, found = dice.choice(_matches(files, r"[()]|\}\}|\b(?:SELECT|FROM|WHERE)\b"))
    return _replaced(files, path, found, found[0][:-1])


def _movable(files):
    return [path for path in files if "/" in path]


def _move_file(files, dice):
    old = dice.choice(_movable(files))
    new = f"{dirname(old)}/moved/{basename(old)}"
    return Mutant(f"{old} moves", {new if path == old else path: text for path, text in files.items()})


def _rename_file(files, dice):
    old = dice.choice(_movable(files))
    new = old.replace(".", "_new.")
    return Mutant(f"{old} is renamed", {new if path == old else path: text for path, text in files.items()})


def _delete_file(files, dice):
    old = dice.choice(_movable(files))
    return Mutant(f"{old} is deleted", {path: text for path, text in files.items() if path != old})


def _add_column(files, dice):
    path, line = dice.choice(_matches(files, _LISTED_LINE))
    added = "    extra INT,\n" if "CREATE TABLE" in files[path] and "SELECT" not in files[path] else "    1 AS extra,\n"
    return _replaced(files, path, line, line[0] + added)


def _change_number(files, dice):
    path, number = dice.choice(_matches(files, r"\b\d+\b"))
    return _replaced(files, path, number, str(int(number[0]) + 1))


def _reformat(files, dice):
    path = dice.choice(_code(files))
    text = "/* Tidied. */\n\n" + files[path].replace("    ", "\t").replace("SELECT", "select")
    return Mutant(f"{path} is reformatted", files | {path: text})


_WEIGHTS = {
    _drop_item: 5,
    _typo: 4,
    _rename_once: 2,
    _rename_in_file: 2,
    _rename_everywhere: 2,
    _break_syntax: 2,
    _move_file: 2,
    _rename_file: 1,
    _delete_file: 1,
    _add_column: 2,
    _change_number: 1,
    _reformat: 1,
}
