"""Reads a script statement by statement, and hands each to the reader of its kind."""

from collections.abc import Callable, Container
from contextlib import suppress

from lineage_pipeline.compiler.sql import vendors
from lineage_pipeline.compiler.sql.boundaries import take_statement
from lineage_pipeline.compiler.sql.draft import SqlString
from lineage_pipeline.compiler.sql.literals.withholding import Marked, mark_data
from lineage_pipeline.compiler.sql.places import Places
from lineage_pipeline.compiler.sql.procedural import blocks, calls, variables
from lineage_pipeline.compiler.sql.procedural.identifiers import with_known_identifiers
from lineage_pipeline.compiler.sql.procedural.redefinitions import keep_earlier_bodies
from lineage_pipeline.compiler.sql.procedural.routines import (
    anonymous_block,
    declared_block,
    routine,
    without_inline_routines,
)
from lineage_pipeline.compiler.sql.reading import Reading, Remote, SeenStatement
from lineage_pipeline.compiler.sql.statements import alteration, context, piped, transfers
from lineage_pipeline.compiler.sql.statements.commands import client_command
from lineage_pipeline.compiler.sql.statements.creation import ROUTINES, create, created_object
from lineage_pipeline.compiler.sql.statements.foreign_tables import import_schema
from lineage_pipeline.compiler.sql.statements.mentions import mention_steps
from lineage_pipeline.compiler.sql.statements.psql_results import stored_by_gset, with_query_variables
from lineage_pipeline.compiler.sql.statements.queries import (
    for_its_effects,
    plan_of,
    query_statement,
    select_of,
    starts_query,
)
from lineage_pipeline.compiler.sql.statements.salvage import salvage
from lineage_pipeline.compiler.sql.statements.saved_rows import with_rows_saved
from lineage_pipeline.compiler.sql.statements.side_mentions import side_mentions
from lineage_pipeline.compiler.sql.statements.tables import create_table
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, Unreadable, find_any, keywords, words
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.plan.query import Elsewhere, Plan
from lineage_pipeline.core.plan.steps import Choose, Fill, Mention, MentionQuery, Run, Step, Use
from lineage_pipeline.core.text.source_text import SourceText

Reader = Callable[[Cursor, Reading], list[Step]]

_WITHOUT_LINEAGE = keywords(
    "GRANT REVOKE DENY COMMIT ROLLBACK START SAVEPOINT SAVE RELEASE ABORT END BT ET ANALYZE ANALYSE VACUUM CLUSTER "
    "REINDEX OPTIMIZE COLLECT COMPUTE MSCK REFRESH UNCACHE CLEAR INVALIDATE CHECKPOINT DBCC FLUSH UNLOCK DISCARD "
    "SHOW DESCRIBE DESC EXPLAIN HELP LIST LS PRAGMA ADD INSTALL ATTACH DETACH LISTEN NOTIFY UNLISTEN REASSIGN "
    "SECURITY UNSET RAISE RAISERROR THROW SIGNAL RESIGNAL PRINT GET NULL EXIT QUIT CONTINUE BREAK LEAVE ITERATE "
    "GOTO CLOSE DEALLOCATE MOVE WAITFOR REVERT ENABLE DISABLE RECONFIGURE BACKUP PURGE KILL REMOVE RM CONNECT "
    "DISCONNECT UNDROP REPAIR CHECK SYSTEM NOTHING AWAIT CANCEL CHECKSUM AUDIT NOAUDIT #"
)
_QUERIES = keywords("SELECT SEL WITH VALUES TABLE FROM ( INSERT INS UPDATE UPD DELETE DEL MERGE UPSERT PIVOT UNPIVOT")
_PLSQL = keywords(
    "SELECT WITH INSERT UPDATE DELETE MERGE EXECUTE OPEN FETCH CLOSE RETURN PIPE RAISE NULL EXIT CONTINUE GOTO COMMIT "
    "ROLLBACK SAVEPOINT SET LOCK CALL END DECLARE CREATE ALTER DROP TRUNCATE GRANT"
)
_READERS: dict[str, Reader] = {
    **dict.fromkeys(_QUERIES, query_statement),
    **dict.fromkeys(("USE", "DATABASE"), context.use),
    **dict.fromkeys(("RENAME", "EXCHANGE"), alteration.rename),
    **dict.fromkeys(("EXEC", "EXECUTE"), calls.execute_statement),
    **dict.fromkeys(("RETURN", "PIPE"), variables.return_statement),
    **dict.fromkeys(("IMPORT", "RESTORE", "FLASHBACK"), alteration.unsupported),
    **dict.fromkeys(("APPLY", "AUTO"), transfers.apply_changes),
    "CREATE": create,
    "ALTER": alteration.alter,
    "DROP": alteration.drop,
    "TRUNCATE": alteration.truncate,
    "COMMENT": alteration.comment,
    "COPY": transfers.copy,
    "PUT": transfers.stage_files,
    "UNLOAD": transfers.unload,
    "EXPORT": transfers.export,
    "LOAD": transfers.load,
    "BULK": transfers.bulk_insert,
    "SET": variables.set_statement,
    "RESET": context.set_context,
    "OPEN": variables.open_cursor,
    "FETCH": variables.fetch,
    "PREPARE": variables.prepare,
    "CALL": calls.call,
}
_BLOCKS: dict[str, Reader] = {
    "BEGIN": blocks.begin,
    **dict.fromkeys(("IF", "CASE"), blocks.branch),
    **dict.fromkeys(("LOOP", "WHILE", "REPEAT", "FOR", "FOREACH", "FORALL"), blocks.loop),
}
_CHANGES = ("INSERT", "UPDATE", "DELETE")
_AFTER_LOCKS = (*_CHANGES, "SELECT", "SEL", "WITH", "MERGE", "INS", "UPD", "DEL", "CREATE")
_MENTIONS = frozenset({Mention, MentionQuery})
_DEEPEST_BLOCKS = 60


class ScriptReading(Reading):
    _nesting = 0
    marked: Marked

    def open(self, text: SourceText, *, commands: bool, marked: Marked | None = None) -> Cursor:
        self.places = Places(text, self.file.path)
        self.marked = marked or mark_data(
            str(text), self.dialect, commands=commands, depth=self.depth, restore=self.file.holes.restore
        )
        self.file.note_data(self.marked)
        lexed = self.marked.lexed
        self.places.renumber(lexed.tokens)
        if lexed.open_comment:
            line = self.places.line_at(text.line_starts[lexed.open_comment - 1])
            reason = "a comment is never closed, so nothing after it is read"
            self.note(GapCode.STATEMENT_UNREADABLE, self.line(line), reason)
        return Cursor(lexed.tokens)

    def inside(self, text: SqlString) -> tuple[Reading, Cursor]:
        inner = ScriptReading(self.file, self.draft, self.depth + 1)
        known = self.marked.within.get(text.text) if inner.dialect is self.dialect else None
        return inner, inner.open(text.text, commands=False, marked=known)

    def query_in(self, text: SqlString, remote: Remote | None = None) -> Plan:
        inner = ScriptReading(self.file, self.draft, self.depth + 1, remote)
        plan = plan_of(inner.open(text.text, commands=False).until(), inner)
        restore = self.file.holes.restore
        return Elsewhere(plan, inner.dialect.name, restore(remote.server), restore(remote.database)) if remote else plan

    def script(self, text: SourceText) -> list[Step]:
        cursor, steps = self.open(text, commands=True), list[Step]()
        while not cursor.done:
            first = cursor.token
            found = with_rows_saved(self.statement(cursor), self)
            steps += found
            if not _only_mentions(found):
                self.file.context += [step for step in found if isinstance(step, Use | Fill)]
                self.draft.spans.append(self.places.extent(first.line, self.places.span(first, first), cursor.peek(-1)))
            if cursor.token.kind is Kind.BATCH:
                cursor.take()
        keep_earlier_bodies(steps, self.file)
        return steps

    def statements(self, cursor: Cursor, until: Container[str] = ()) -> list[Step]:
        steps: list[Step] = []
        while cursor.token.kind is not Kind.BATCH and cursor.key not in until:
            if "ROUTINE" in until and _routine_kind(Cursor(cursor.tokens, cursor.at), views=True)[0]:
                break
            steps += self.statement(cursor)
        return steps

    def statement(self, cursor: Cursor) -> list[Step]:
        token, start = cursor.token, cursor.at
        if token.kind is Kind.BATCH or cursor.accept(";"):
            return []
        if token.kind is Kind.COMMAND:
            return self.guarded([token], lambda: client_command(cursor.take(), self))
        self._nesting += 1
        try:
            steps = self._compound(cursor) if self._nesting <= _DEEPEST_BLOCKS else None
        except Unreadable as error:
            self._unreadable([token], error)
            cursor.at = max(cursor.at, start + 1)
            cursor.until()
            return []
        finally:
            self._nesting -= 1
        if steps is not None:
            return steps
        tokens = take_statement(cursor, self.dialect)
        if self.family == "oracle":
            tokens = without_inline_routines(tokens, cursor, self)
        starts_batch = start == 0 or cursor.tokens[start - 1].kind in (Kind.BATCH, Kind.COMMAND)
        if self.family == "tsql" and starts_batch and calls.lacks_exec(tokens):
            tokens = [*words("EXEC", token.line), *tokens]
        if self.file.tables_only and (salvaged := salvage(tokens, self)):
            return salvaged
        failures, was_cited = self.file.failures, token.line in self.draft.cited
        steps = self.guarded(tokens, lambda: self._whole(tokens))
        if cursor.token.kind is Kind.COMMAND:
            steps = stored_by_gset(steps, cursor.token, self)
        if self.file.failures == failures and _has_unmatched_parenthesis(tokens):
            self._unreadable(tokens, Unreadable("its parentheses do not match"))
        if self.file.failures == failures and _only_mentions(steps):
            steps += mention_steps(tokens, self)
        elif not (steps or was_cited):
            self.draft.cited.discard(token.line)  # It may be no SQL at all, but a stray row of data.
        lines = token.line, self.places.last_line(cursor.peek(-1))
        self.file.statements.append(
            SeenStatement(*lines, tokens[0].key if tokens else "", parsed=self.file.failures == failures)
        )
        return steps

    def guarded(self, tokens: Tokens, read: Callable[[], list[Step]]) -> list[Step]:
        outer, self.mentions = self.mentions, []
        try:
            steps = read()
            return [*self.mentions, *side_mentions(tokens, self), *steps]
        except Unreadable as error:
            self._unreadable(tokens, error)
        except RecursionError:
            self._unreadable(tokens, Unreadable("it is nested too deeply"))
        except (
            AttributeError,
            IndexError,
            KeyError,
            TypeError,
            ValueError,
        ):  # a tree of a shape that we did not foresee
            self._unreadable(tokens, Unreadable("it has a form that is not understood"))
        finally:
            self.mentions = outer
        return salvage(tokens, self)

    def _unreadable(self, tokens: Tokens, error: Unreadable) -> None:
        line = self.line(tokens[0].line if tokens else 1)
        where = error.line or line
        reason = f"the statement is not read: {error}" + (f" (near line {where})" if where != line else "")
        self.note(GapCode.STATEMENT_UNREADABLE, line, reason)
        self.file.failures += 1

    def _compound(self, cursor: Cursor) -> list[Step] | None:
        """What holds other statements, and so does not end at its first semicolon."""
        token = cursor.token
        if (own := vendors.BLOCKS.get(self.dialect.name)) and (steps := own(cursor, self)) is not None:
            return steps
        if cursor.peek().key in (":=", "=") and token.key not in ("IF", "WHILE"):
            return None
        if blocks.pass_label(cursor):
            return self.statement(cursor)
        if token.kind is Kind.WORD and self.file.holes.is_whole(token.text):
            reason = f"{self.file.holes.restore(cursor.take().text)} stands for statements that are not known"
            self.note(GapCode.TEMPLATE_HOLE, self.line(token.line), reason)
            if not cursor.accept(","):
                return []
            # It held the start of a WITH.
            tokens = [*words("WITH", token.line), *take_statement(cursor, self.dialect, head="WITH")]
            return self.guarded(tokens, lambda: self._simple(Cursor(tokens)))
        if token.key in _BLOCKS:
            return _BLOCKS[token.key](cursor, self)
        if token.key == "DECLARE":
            return self._declare(cursor)
        start = cursor.at
        kind, modifiers = _routine_kind(cursor)
        if kind:
            return routine(cursor, self, kind, modifiers)
        cursor.at = start
        return None

    def _declare(self, cursor: Cursor) -> list[Step] | None:
        if self.family in ("oracle", "snowflake") or (self.family == "postgres" and self.draft.in_block):
            return declared_block(cursor, self)
        if cursor.peek(2).key != "HANDLER":
            return None
        line = self.line(cursor.token.line)
        cursor.until("BEGIN", "SET", "INSERT", "UPDATE", "DELETE", "SELECT", "CALL", "ROLLBACK", "RESIGNAL", "GET")
        return [Choose(line, ((), tuple(self.statement(cursor))))]

    def _whole(self, tokens: Tokens) -> list[Step]:
        if self.file.query_variables:
            tokens = with_query_variables(tokens, self)
        if self.family in ("snowflake", "spark"):
            tokens = with_known_identifiers(tokens, self)
        if self.family == "snowflake" and len(stages := piped.stages(tokens)) > 1:
            return piped.chain(stages, self, self._simple)
        if self.family == "postgres" and tokens and tokens[0].key in ("SELECT", "PERFORM") and tokens[-1].key == ")":
            return [*calls.names_passed_by_query(tokens, self), *self._simple(Cursor(tokens))]
        return self._simple(Cursor(tokens))

    def _simple(self, cursor: Cursor) -> list[Step]:
        tokens, key = cursor.tokens, cursor.key
        if (own := vendors.STATEMENTS.get(self.dialect.name)) and (found := own(Cursor(tokens), self)) is not None:
            return found
        if self._is_assignment(cursor):
            return variables.assignment(cursor, self)
        if cursor.sees("UPDATE", "STATISTICS") and self.family == "tsql":
            return []
        if self._is_bare_call(cursor):
            return calls.call(cursor, self)
        if steps := self._special(cursor):
            return steps
        cursor.at = 0
        if key in _READERS:
            return _READERS[key](cursor, self)
        if key in ("DECLARE", "LET"):
            return variables.declaration(tokens[3 if cursor.sees(key, "OR") else 1 :], self)
        if key in _WITHOUT_LINEAGE or key in ("LOCK", "DO", "CACHE", "ASSERT", "PERFORM"):
            return []
        if key == ":" and cursor.peek().is_name:
            reason = f":{cursor.peek().text} stands for statements that are not known"
            self.note(GapCode.TEMPLATE_HOLE, self.line(tokens[0].line), reason)
            return []
        raise Unreadable("it starts with a word that starts no statement")

    def _is_assignment(self, cursor: Cursor) -> bool:
        if not self.draft.in_block or cursor.key in ("SET", "LET", "DECLARE", "SELECT", "UPDATE", "CALL", "EXEC"):
            return False
        at = find_any(cursor.tokens, (":=", "="))
        target = cursor.tokens[:at]
        return (
            0 < at < len(cursor.tokens)
            and (at == 1 or target[1].key in (".", "[", "(", "NEW") or (at == 2 and cursor.key == ":"))
            and cursor.key not in _READERS
        )

    def _is_bare_call(self, cursor: Cursor) -> bool:
        """In PL/SQL a procedure may be called `load` or `print`."""
        return self.family == "oracle" and self.draft.in_block and cursor.token.is_name and cursor.key not in _PLSQL

    def _special(self, cursor: Cursor) -> list[Step]:
        """Statements that their first word does not tell apart."""
        tokens, line = cursor.tokens, self.line(cursor.token.line)
        match cursor.take().key:
            case "SELECT":
                return context.set_config(tokens, self) or alteration.add_geometry_column(tokens, self)
            case "INSERT" if self.family == "tsql" and _from_first(tokens, "EXEC", "EXECUTE"):
                return calls.insert_exec(Cursor(tokens), self)
            case "CREATE" if self.family == "spark" and cursor.accept("FLOW"):
                return transfers.flow(cursor, self)
            case "REPLACE":
                read = create if cursor.key in ("VIEW", "TABLE", "RECURSIVE") else query_statement
                return read(Cursor(tokens), self)
            case "REFRESH" if cursor.accept("MATERIALIZED", "VIEW"):
                return alteration.refresh(cursor, self)
            case "ALTER" if cursor.key == "SESSION":
                return context.set_context(Cursor(tokens), self)
            case "PERFORM":
                return [Run(line, for_its_effects(select_of(cursor.rest(), self), self))]
            case "ASSERT":
                return [Run(line, select_of(cursor.until("AS"), self))]
            case "DO":
                return anonymous_block(tokens, self)
            case "EXPLAIN" if statement := _from_first(tokens, "SELECT", "WITH", "CREATE", "MERGE", *_CHANGES):
                is_run = any(token.key in ("ANALYZE", "ANALYSE") for token in tokens[: -len(statement)])
                if is_run and statement[0].key != "SELECT":
                    return self._simple(Cursor(statement))
                with suppress(Unreadable):  # It moves no data, so it counts for its references alone.
                    return [] if statement[0].key == "CREATE" else [MentionQuery(line, plan_of(statement, self))]
            case "GET" if self.family == "snowflake" and cursor.key.startswith("@"):
                return transfers.stage_files(Cursor(tokens), self)
            case "VACUUM" if _from_first(tokens, "INTO"):
                return alteration.unsupported(Cursor(tokens), self)
            case "CACHE" if _from_first(tokens, "SELECT", "AS"):
                cursor.until("TABLE")
                cursor.take()
                return create_table(cursor, self, DatasetKind.VIEW, frozenset({"TEMPORARY"}))
            case "LOCKING" | "LOCK" as key if statement := _from_first(tokens, *_AFTER_LOCKS):
                is_run = key == "LOCKING" or self.family == "teradata" or starts_query(Cursor(statement))
                return self._simple(Cursor(statement)) if is_run else []
            case "IMPORT" if cursor.accept("FOREIGN", "SCHEMA"):
                return import_schema(cursor, self)
            case "ASYNC" if cursor.key == "(":
                return self._simple(Cursor(cursor.group()))
        return []


def _has_unmatched_parenthesis(tokens: Tokens) -> bool:
    """The parser finds this in a query. These statements are read more loosely, and would lose columns unnoticed."""
    if not tokens or tokens[0].key not in ("CREATE", "ALTER", "CALL", "GRANT"):
        return False
    keys = [token.key for token in tokens]
    # A partition's range in Doris and StarRocks is half open: `[(1), (9))`.
    return keys.count("(") + keys.count("[") != keys.count(")") + keys.count("]")


def _only_mentions(steps: list[Step]) -> bool:
    return _MENTIONS.issuperset(map(type, steps))


def _from_first(tokens: Tokens, *keys: str) -> Tokens:
    return tokens[find_any(tokens, keys) :]


def _routine_kind(cursor: Cursor, *, views: bool = False) -> tuple[str, frozenset[str]]:
    """Pass the words that begin a routine's definition, if that is what stands here."""
    if cursor.key not in ("CREATE", "REPLACE", "ALTER"):
        return "", frozenset()
    kind, modifiers = created_object(cursor)
    if "ALTER" in modifiers and "CREATE" not in modifiers and not _has_body(cursor):
        return "", frozenset()
    if kind == "TYPE" and cursor.key == "BODY" and cursor.peek().key not in ("AS", "IS"):
        return "PACKAGE", modifiers
    if kind == "TYPE" and _is_table_type(Cursor(cursor.tokens, cursor.at)):
        return kind, modifiers
    return (kind, modifiers) if kind in ROUTINES or (views and kind == "VIEW") else ("", frozenset())


def _is_table_type(cursor: Cursor) -> bool:
    cursor.until("AS", "FROM")
    return cursor.sees("AS", "TABLE", "(")


def _has_body(cursor: Cursor) -> bool:
    """T-SQL's ALTER PROCEDURE gives a new body, while that of other dialects changes an owner or a setting."""
    probe = Cursor(cursor.tokens, cursor.at)
    probe.until("AS", "OWNER", "RENAME", "SET", "RESUME", "SUSPEND", "COMPILE", "ENABLE", "DISABLE", "MODIFY", "DO")
    return probe.key in ("AS", "DO") or probe.sees("MODIFY", "AS")
