"""Follows a program through all its branches, into the paragraphs that it performs and the programs that it calls."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from lineage_pipeline.formats.mainframe.cobol import cics, files
from lineage_pipeline.formats.mainframe.cobol.assignments import ASSIGNMENTS
from lineage_pipeline.formats.mainframe.cobol.context import ProgramState, clauses
from lineage_pipeline.formats.mainframe.cobol.embedded_sql import ExecSql
from lineage_pipeline.formats.mainframe.cobol.flow import ProgramFlow
from lineage_pipeline.formats.mainframe.cobol.procedure import Statement
from lineage_pipeline.formats.mainframe.cobol.programs import Library, Program
from lineage_pipeline.formats.mainframe.cobol.source import Token
from lineage_pipeline.formats.mainframe.cobol.storage import Area, Storage, used
from lineage_pipeline.sdk.model import GapCode, Role
from lineage_pipeline.sdk.source_text import Span

MOST_STEPS = 100_000
# A move into a record of very many origins costs as much as many others.
_SPANS_A_STEP = 250
_DEEPEST = 40
_ROUNDS_BY_DEPTH = (4, 2, 2)
_VERBS = ASSIGNMENTS | files.FILE_VERBS
_SERVICES = re.compile(r"CEE\w+|ILBO\w+|DSNTIA[RC]|C\$\w+|CBL_\w+")
_UNREAD_SYSTEMS = {"CBLTDLI": "IMS", "AIBTDLI": "IMS", "MQGET": "MQ", "MQPUT": "MQ", "MQPUT1": "MQ"}


def follow(program: Program, library: Library) -> ProgramFlow:
    machine = _Machine(program, library)
    machine.run_whole()
    return machine.context.flow


class _Machine:
    """Follows statements. A method that returns a flag says whether control can reach the next statement."""

    def __init__(self, program: Program, library: Library) -> None:
        self.context = ProgramState(program, ProgramFlow())
        self._library = library
        self._sql = ExecSql(self.context)
        self._steps = self._loops = 0
        self._running: list[tuple[Program, int, int]] = []
        self._entered: set[Program] = set()
        self._reached: set[Statement] = set()
        self._jumps: dict[int, Storage] = {}
        self._returned: Storage | None = None

    def run_whole(self) -> None:
        """What no path reaches, such as an error handler, still reads and writes."""
        context, program = self.context, self.context.program
        self._enter()
        if self._steps > MOST_STEPS:
            context.report(program.place, GapCode.EVALUATION_LIMIT, "fields were followed through a part of it only")
        for paragraph in program.paragraphs:
            context.storage, self._steps = Storage(), MOST_STEPS
            for statement in _flattened(paragraph.body):
                if statement not in self._reached:
                    self._statement(statement)

    def _enter(self) -> None:
        context, program = self.context, self.context.program
        if program not in self._entered:
            self._entered.add(program)
            heads = [statement.head for paragraph in program.paragraphs for statement in _flattened(paragraph.body)]
            for token in (*program.declarations, *heads):
                if token.body and token.body[:3].upper() == "SQL":
                    self._sql.declare(token.body.part(3))
        outer, self._returned = self._returned, None
        names = [paragraph.name for paragraph in program.paragraphs]
        handlers = (
            at
            for at, paragraph in enumerate(program.paragraphs)
            if paragraph.body and paragraph.body[0].head.word == "USE"
        )
        last_handler = program.paragraphs[max(handlers, default=0)].section if "DECLARATIVES" in names else None
        start = max(
            (at + 1 for at, paragraph in enumerate(program.paragraphs) if paragraph.section == last_handler), default=0
        )
        if self._range(start, len(names) - 1):
            self._return()
        context.storage, self._returned = self._returned or context.storage, outer

    def _range(self, first: int, last: int) -> bool:
        """Control comes back at the end of paragraph `last`, wherever GO TO has taken it before."""
        context, program = self.context, self.context.program
        if (program, first, last) in self._running or len(self._running) > _DEEPEST or self._steps > MOST_STEPS:
            return True
        self._running.append((program, first, last))
        outer, self._jumps = self._jumps, {first: context.storage}
        visits: dict[int, list[Storage]] = {}
        result = None
        while self._jumps:
            number = min(self._jumps)
            earlier = visits.setdefault(number, [])
            storage = self._jumps.pop(number).united(earlier[-1] if earlier else None)
            if number >= len(program.paragraphs) or storage in earlier[-1:] or len(earlier) >= self._rounds():
                continue
            earlier.append(storage)
            context.storage = storage.branch()
            if not self._block(program.paragraphs[number].body):
                continue
            if number == last:
                result = context.storage.united(result)
            else:
                self._jump(number + 1)
        self._jumps = outer
        self._running.pop()
        context.storage = context.storage if result is None else result
        return result is not None

    def _block(self, body: Sequence[Statement]) -> bool:
        return all(self._statement(statement) for statement in body)

    def _statement(self, statement: Statement) -> bool:
        extra, self.context.spans_searched = divmod(self.context.spans_searched, _SPANS_A_STEP)
        self._steps += 1 + extra
        self._reached.add(statement)
        verb, words = statement.head.word, [token.word for token in statement.words]
        if verb in _VERBS:
            _VERBS[verb](self.context, statement)
        elif verb == "PERFORM":
            return self._perform(statement)
        elif verb == "EXEC":
            return self._exec(statement.head)
        elif verb == "CALL":
            parts = clauses(statement.words, ("USING", "RETURNING", "GIVING"))
            self._call(parts[""], parts.get("USING", []), statement.place)
        elif verb in ("SORT", "MERGE"):
            self._sort(statement)
        elif verb == "GO":
            for found in filter(None, map(self._paragraph, words)):
                self._jump(found[0])
            return "DEPENDING" in words
        elif verb == "GOBACK" or (verb, *words[:1]) in (("STOP", "RUN"), ("EXIT", "PROGRAM")):
            return self._return()
        return self._choose(statement) if statement.arms else True

    def _choose(self, statement: Statement) -> bool:
        context = self.context
        before, guards = context.storage, context.guards
        result = None if statement.exhaustive else before
        for number, arm in enumerate(statement.arms):
            context.storage = before.branch()
            self._sql.enter_arm(statement, number)
            deciding = used(context.sources(arm.condition), Role.CONDITIONAL)
            context.guards = guards | {source._replace(role=Role.CONDITIONAL, text="") for source in deciding}
            if self._block(arm.body):
                result = context.storage.united(result)
        context.storage, context.guards = before if result is None else result, guards
        return result is not None

    def _perform(self, statement: Statement) -> bool:
        words = [token.word for token in statement.words]

        def once() -> bool:
            return self._block(statement.arms[0].body) if statement.arms else self._perform_named(words)

        return self._repeat(once) if {"UNTIL", "TIMES", "FOREVER"} & set(words) else once()

    def _perform_named(self, words: Sequence[str]) -> bool:
        through = next((words[at + 1] for at, word in enumerate(words[:-1]) if word in ("THRU", "THROUGH")), words[0])
        first, last = self._paragraph(words[0]), self._paragraph(through)
        return self._range(first[0], last[1]) if first and last else True

    def _repeat(self, once: Callable[[], bool]) -> bool:
        context, rounds = self.context, self._rounds()
        self._loops += 1
        for _ in range(rounds):
            before, context.storage = context.storage, context.storage.branch()
            context.storage = before.united(context.storage) if once() else before
            if context.storage == before:
                break
        self._loops -= 1
        return True

    def _rounds(self) -> int:
        return _ROUNDS_BY_DEPTH[self._loops] if self._loops < len(_ROUNDS_BY_DEPTH) else 1

    def _paragraph(self, name: str) -> tuple[int, int] | None:
        """Its first and last number. Of namesakes, the one in the section that is running."""
        paragraphs = self.context.program.paragraphs
        here = paragraphs[min(self._running[-1][1], len(paragraphs) - 1)].section if self._running else ""
        named = [at for at, paragraph in enumerate(paragraphs) if name in (paragraph.name, paragraph.section)]
        if named and paragraphs[named[0]].section != name:
            named = [at for at in named if paragraphs[at].section == here][:1] or named[:1]
        return (named[0], named[-1]) if named else None

    def _jump(self, number: int) -> None:
        self._jumps[number] = self.context.storage.united(self._jumps.get(number))

    def _return(self) -> bool:
        self._returned = self.context.storage.united(self._returned)
        return False

    def _exec(self, head: Token) -> bool:
        if not head.body:
            self.context.report(head.place, GapCode.STATEMENT_UNREADABLE, "this EXEC is for no system that we know")
            return True
        system = head.body.split()[0].upper()
        if system == "SQL":
            self._sql.run(head.body.part(len(system)))
        elif system != "CICS":
            self.context.report(head.place, GapCode.OPERATION_UNSUPPORTED, "what is done through IMS is not read")
        elif (command := cics.Command.parse(head.body.part(len(system)))).verb in ("LINK", "XCTL"):
            self._call(command.get("PROGRAM"), command.get("COMMAREA"), head.place)
            return command.verb == "LINK" or self._return()
        elif command.verb in ("RETURN", "ABEND"):
            return self._return()
        else:
            cics.transfer(self.context, command, head)
        return True

    def _call(self, target: Sequence[Token], arguments: Sequence[Token], place: Span) -> None:
        context = self.context
        names = context.names(target)
        if not names:
            context.report(place, GapCode.NAME_UNKNOWN, "the program that is called here is named at run time")
        for name in (name.changed(name.upper()) for name in names):
            if system := _UNREAD_SYSTEMS.get(name):
                context.report(place, GapCode.OPERATION_UNSUPPORTED, f"what is done through {system} is not read")
            elif not _SERVICES.fullmatch(name):
                context.flow.calls[context.program.name].setdefault(name, name)
                callee = self._library.find(name, context.program.place.file)
                if callee and all(callee is not running for running, _, _ in self._running):
                    self._run_callee(callee, self._arguments(arguments), place)

    def _arguments(self, words: Sequence[Token]) -> list[tuple[Area | None, bool]]:
        """Each with whether the callee can change it."""
        areas = {(area.place, area.item.name): area for area in self.context.areas(words)}
        found: list[tuple[Area | None, bool]] = []
        by_reference, depth, previous = True, 0, ""
        for token in words:
            depth += (token.word == "(") - (token.word == ")")
            if token.word in ("REFERENCE", "CONTENT", "VALUE"):
                by_reference = token.word == "REFERENCE"
            elif not depth and token.word not in ("BY", "OF", "IN", ")") and previous not in ("OF", "IN"):
                found.append((areas.get((token.place, token.word)), by_reference))
            previous = token.word
        return found

    def _run_callee(self, callee: Program, arguments: Sequence[tuple[Area | None, bool]], place: Span) -> None:
        context, caller = self.context, self.context.program
        pairs = [
            (area, Area.of(item, place), by_reference)
            for (area, by_reference), item in zip(arguments, callee.parameters, strict=False)
            if area and item
        ]
        for area, parameter, _ in pairs:
            context.storage.copy_bytes(context.storage.spans(area), parameter)
        context.program = callee
        self._enter()
        context.program = caller
        for area, parameter, by_reference in pairs:
            if by_reference:
                shared = area._replace(end=min(area.end, area.start + parameter.end - parameter.start))
                context.storage.put(shared, context.storage.spans(parameter))

    def _sort(self, statement: Statement) -> None:
        context, place = self.context, statement.place
        parts = clauses(statement.words, ("USING", "GIVING", "INPUT", "OUTPUT"))

        def perform(keyword: str) -> None:
            if words := [token.word for token in parts.get(keyword, ()) if token.word not in ("PROCEDURE", "IS")]:
                self._perform_named(words)

        for scratch in files.files_in(context, statement.words[:1]):
            for source in files.files_in(context, parts.get("USING", [])):
                files.read(context, source, place, [Area.of(record, place) for record in scratch.records[:1]])
                files.write(context, scratch, place)
            perform("INPUT")
            for target in files.files_in(context, parts.get("GIVING", [])):
                files.read(context, scratch, place, [Area.of(record, place) for record in target.records[:1]])
                files.write(context, target, place, next((Area.of(record, place) for record in scratch.records), None))
            perform("OUTPUT")


def _flattened(body: Sequence[Statement]) -> list[Statement]:
    return [
        nested
        for statement in body
        for nested in (statement, *(s for arm in statement.arms for s in _flattened(arm.body)))
    ]
