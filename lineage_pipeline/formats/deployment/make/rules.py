"""Reads a Makefile's variables and rules, with those of the files that it includes."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from lineage_pipeline.formats.deployment.make.expansion import Variable, Variables, split_words, stem_of, with_stem
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.text import Text, joined, separated

_LINE = re.compile(r"(?:[^\n\\]++|\\\r?\n|\\)++")
_CONTINUATION = re.compile(r"[ \t]*+\\\r?\n[ \t]*")
_COMMENT = re.compile(r"(?<!\\)#.*")
_ASSIGNMENT = re.compile(r"(?:(export|override)\s+)*([^\s:=?+!]+)\s*(=|:+=|[?+!]=)\s*(.*)")
_RULE = re.compile(r"((?:[^:=$]|\$[({][^)}]*[)}]|\$)++)&?::?(.*)")
_CONDITION = re.compile(r"(else\s+)?if(n?)(eq|def)\b\s*(.*)")
_COMPARISON = re.compile(r"""\((.*),(.*)\)|["'](.*)["']\s+["'](.*)["']""")
_DEEPEST_PATTERN = 4


@dataclass
class Rule:
    """`line` is in the file being read, also for a rule that it includes. `stem` is what `%` stands for."""

    target: Text
    line: int
    prerequisites: list[Text] = field(default_factory=list)
    recipe: list[Text] = field(default_factory=list)
    variables: dict[str, Variable] = field(default_factory=dict)
    stem: Text | None = None


class Makefile:
    def __init__(self, context: Context) -> None:
        self.rules: dict[str, Rule] = {}
        self.exported: set[str] = set()
        self._context = context
        self._variables = Variables(context, {})
        self._exports_all = False
        self._included = {context.path}
        self._read(context.text, 0)
        self.is_one_shell = ".ONESHELL" in self.rules
        if self._exports_all or ".EXPORT_ALL_VARIABLES" in self.rules:
            self.exported |= self._variables.values.keys()

    def targets(self) -> dict[str, Rule]:
        """A pattern gives a rule for each file that needs it. One that none needs has a hole for its stem."""
        patterns = [rule for name, rule in self.rules.items() if "%" in name and rule.recipe]
        targets = {name: rule for name, rule in self.rules.items() if "%" not in name and not name.startswith(".PHONY")}
        unused, wanted = (
            {rule.target: rule for rule in patterns},
            [word for rule in targets.values() for word in rule.prerequisites],
        )
        for _ in range(_DEEPEST_PATTERN):
            needed, wanted = wanted, []
            for name in (name for name in needed if not (name in targets and targets[name].recipe)):
                self._context.budget.spend(len(patterns))
                stems = ((rule, stem_of(name, rule.target)) for rule in patterns if rule.target != "%")
                if found := min(
                    ((len(stem), rule.line, rule, stem) for rule, stem in stems if stem),
                    default=None,
                    key=lambda fit: fit[:2],
                ):
                    unused.pop(found[2].target, None)
                    targets[name] = _instance(found[2], found[3], targets.get(name))
                    wanted += targets[name].prerequisites
        hole = self._context.recorder.hole("stem", self._context.recorder.here(1))
        return targets | {name: _instance(rule, hole, None) for name, rule in unused.items()}

    def variables_of(self, rule: Rule, overrides: Mapping[str, Variable]) -> Variables:
        nothing = rule.target.part(0, 0)
        all_needed = separated(" ", rule.prerequisites) if rule.prerequisites else nothing
        automatic = {"@": rule.target, "<": next(iter(rule.prerequisites), nothing), "*": rule.stem or nothing}
        automatic |= dict.fromkeys("^+?", all_needed)
        for sign, path in list(automatic.items()):
            automatic[f"{sign}F"] = path.part(path.rfind("/") + 1)
            automatic[f"{sign}D"] = path.changed(posixpath.dirname(path) or ".")
        own = {name: Variable(value, True) for name, value in automatic.items()}
        return self._variables.given(rule.variables | dict(overrides) | own)

    def _read(self, text: Text, included_at: int) -> None:
        current: list[Rule] = []
        lines = self._taken_lines(text)
        for line in lines:
            if line.startswith("\t") and current:
                for rule in current:
                    rule.recipe.append(line.part(1))
                continue
            code, number = _code(line), included_at or line.place.line
            keyword, *rest = split_words(code) or [code]
            if keyword == "define" and rest:
                body = list(iter(lambda: _unless_end(next(lines, None)), None))
                self._variables.values[rest[0]] = Variable(separated("\n", body) if body else code.part(0, 0))
            elif found := _ASSIGNMENT.fullmatch(code):
                self._assign(code, found, self._variables.values)
                current = []
            elif keyword == "export":
                self.exported.update(rest)
                self._exports_all |= not rest or "$" in code
            elif keyword in ("include", "-include", "sinclude"):
                for path in split_words(self._variables.expanded(code.part(len(keyword)))):
                    self._include(path, number)
            elif found := _RULE.fullmatch(code):
                current = self._rules(code.group(found, 1), code.group(found, 2).stripped(), number)

    def _taken_lines(self, text: Text) -> Iterator[Text]:
        """Without the arms of conditions that do not hold. An unset variable counts as empty here."""
        # For each open condition: whether this arm is taken, and whether one has been.
        arms: list[tuple[bool, bool]] = []
        for line in map(text.group, _LINE.finditer(text)):
            self._context.budget.spend()
            code = _code(line) if line.lstrip().startswith(("if", "else", "endif")) and line[0] != "\t" else line
            if found := _CONDITION.fullmatch(code):
                was_taken = arms.pop()[1] if found[1] and arms else False
                holds = not was_taken and self._holds(found[3], code.group(found, 4)) != bool(found[2])
                arms.append((holds, holds or was_taken))
            elif code == "else" and arms:
                arms[-1] = not arms[-1][1], True
            elif code == "endif":
                del arms[-1:]
            elif all(is_taken for is_taken, _ in arms):
                yield line

    def _holds(self, test: str, operands: Text) -> bool:
        expanded = self._variables.expanded(operands)
        if test == "def":
            return expanded in self._variables.values
        found = _COMPARISON.fullmatch(re.sub(r"zqhole\d+x", "", expanded))
        return found is not None and len({side.strip() for side in found.groups() if side is not None}) == 1

    def _assign(self, code: Text, found: re.Match[str], values: dict[str, Variable]) -> None:
        name, sign, value = str(self._variables.expanded(code.group(found, 2))), found[3], code.group(found, 4)
        earlier = values.get(name) or self._variables.values.get(name)
        if found[1] == "export":
            self.exported.add(name)
        if sign == "+=" and earlier:
            added = self._variables.expanded(value) if earlier.is_expanded else value
            values[name] = earlier._replace(value=joined([earlier.value, Text(" ", value.place), added]))
        elif sign == "!=" or value.startswith("$(shell ") or (sign == "?=" and not earlier and not value):
            values.pop(name, None)  # It is a hole under its own name.
            self._variables.expanded(value)  # For the SQL that it may run.
            if value == "$(shell pwd)":
                values[name] = Variable(value)
        elif sign.startswith(":"):
            values[name] = Variable(self._variables.expanded(value), True)
        elif sign != "?=" or not earlier:
            values[name] = Variable(value)

    def _include(self, written: str, line: int) -> None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._context.path), written))
        if path not in self._included and (text := file_text(self._context.recorder, path)):
            self._included.add(path)
            if path.endswith(".mk"):
                self._context.recorder.builder.absorb(f"{path}#*")
            self._read(text, line)

    def _rules(self, targets: Text, rest: Text, line: int) -> list[Rule]:
        names = split_words(self._variables.expanded(targets))
        rules = [self.rules.setdefault(name, Rule(name, line)) for name in names]
        if found := _ASSIGNMENT.fullmatch(rest):
            for rule in rules:
                self._assign(rest, found, rule.variables)
            return []
        head = self._variables.expanded(rest.part(0, len(rest.partition(";")[0])))
        pattern, is_static, _ = head.partition(":")  # As in `$(TABLES): load-%: sql/%.sql`.
        needed = [word for word in split_words(head.part(len(pattern) + 1) if is_static else head) if word != "|"]
        for rule in rules:
            rule.stem = stem_of(rule.target, pattern.strip()) if is_static else rule.stem
            rule.prerequisites += [with_stem(word, rule.stem) if rule.stem else word for word in needed]
            if ";" in rest:
                rule.recipe.append(rest.part(rest.index(";") + 1))
        return rules


def _code(line: Text) -> Text:
    return line.sub(_CONTINUATION, lambda _: " ").sub(_COMMENT, lambda _: "").stripped()


def _unless_end(line: Text | None) -> Text | None:
    return None if line is None or line.strip() == "endef" else line


def _instance(pattern: Rule, stem: Text, stated: Rule | None) -> Rule:
    needed = [*(with_stem(word, stem) for word in pattern.prerequisites), *(stated.prerequisites if stated else ())]
    variables = pattern.variables | (stated.variables if stated else {})
    return replace(
        pattern, target=with_stem(pattern.target, stem), prerequisites=needed, variables=variables, stem=stem
    )
