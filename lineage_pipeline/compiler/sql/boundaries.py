"""Finds where a statement ends, with a semicolon or without."""

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.tokens import BATCH, COMMAND, WORD, Cursor, Tokens, keywords

_STARTERS = frozenset({"SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE"})
TSQL_STARTERS = _STARTERS | keywords(
    "BEGIN END ELSE IF WHILE DECLARE SET EXEC EXECUTE PRINT RETURN RAISERROR THROW COMMIT ROLLBACK SAVE OPEN CLOSE "
    "FETCH DEALLOCATE USE GRANT REVOKE DENY BULK GOTO BREAK CONTINUE WAITFOR DBCC CHECKPOINT BACKUP RESTORE RENAME"
)
# After one of these a keyword goes on with the statement: UNION SELECT, FOR UPDATE, ON DELETE.
_JOINERS = keywords(
    "AS UNION EXCEPT INTERSECT MINUS DISTINCT THEN DO FOR OF OR KEY BEFORE AFTER INSTEAD ALSO , . EXPLAIN"
)
_SET_OPERATORS = frozenset({"UNION", "EXCEPT", "INTERSECT", "MINUS", "BY"})
_OBJECTS = keywords("TABLE VIEW PROC PROCEDURE FUNCTION TRIGGER INDEX SCHEMA DATABASE SEQUENCE TYPE USER")
_NEVER_SPLIT = frozenset(
    {"FROM", "EXPLAIN", "DESCRIBE", "DESC", "PREPARE", "LOCKING", "LOCK", "SHOW", "AUDIT", "CACHE"}
)
_ROUTINE_WORDS = frozenset({"TRIGGER", "POLICY", "RULE", "PUBLICATION"})
# The words that change what a statement still waits for.
_TELLING = _STARTERS | _ROUTINE_WORDS | keywords("VALUES EXEC EXECUTE ALL FIRST REPLACE WHERE TO FROM SET AS")
_NOTABLE = TSQL_STARTERS | _TELLING | keywords("( ) ; CASE END")
_PRIVILEGES = keywords("SELECT INSERT UPDATE DELETE EXECUTE ALL")
_CTE = ("AS", "MATERIALIZED")
_QUERIES = frozenset({"SELECT", "WITH"})


def take_statement(cursor: Cursor, dialect: Dialect, *, head: str = "") -> Tokens:
    """The tokens from here to the end of the statement. `head` is its first word, if that is already taken.

    T-SQL needs no semicolons. Elsewhere a forgotten one is mended only before a keyword that starts a line.
    """
    tokens, start = cursor.tokens, cursor.at
    anywhere = dialect.family == "tsql"
    starters = TSQL_STARTERS if anywhere else _STARTERS | {"END", "GRANT"}
    progress = _Progress(head or cursor.key, anywhere, dialect.family in ("mysql", "spark"))
    depth = cases = 0
    end = len(tokens)
    for at in range(start, end):
        token = tokens[at]
        key = token.key
        if key and key not in _NOTABLE and not (anywhere and token.starts_line):
            continue
        if key == "(":
            if depth == 0 and at + 1 < end and tokens[at + 1].key in _QUERIES and tokens[at - 1].key not in _CTE:
                progress.has_source = progress.has_source or progress.takes_source
            depth += 1
        elif key == ")":
            depth -= 1
        elif key == ";" or (not key and token.kind in (BATCH, COMMAND)):
            end = at
            break
        elif depth > 0 or token.kind is not WORD or (at == start and not head):
            continue
        elif key == "CASE":
            cases += 1
        elif cases:
            cases -= key == "END"
        elif (key in starters and (anywhere or token.starts_line) and not progress.goes_on(tokens, at)) or (
            anywhere and token.starts_line and at + 1 < end and tokens[at + 1].key == ":"
        ):
            end = at
            break
        elif key in _TELLING:
            progress.passes(key)
    cursor.at = end
    return tokens[start:end]


def take_condition(cursor: Cursor, dialect: Dialect) -> Tokens:
    """What follows the word here, up to the next statement: the test of T-SQL's IF, for one."""
    return take_statement(cursor, dialect, head=cursor.take().key)


class _Progress:
    """The keywords that a statement still needs before it can end."""

    def __init__(self, head: str, is_tsql: bool, as_is_optional: bool) -> None:
        self.head = head
        self.has_source = False
        self._is_tsql = is_tsql
        self._as_is_optional = as_is_optional
        self._seen: set[str] = set()
        self._in_with = head == "WITH"

    @property
    def takes_source(self) -> bool:
        """Whether a query in brackets gives an INSERT its rows. After REPLACE WHERE it is part of the condition."""
        return self.head == "INSERT" and not {"REPLACE", "WHERE"} <= self._seen

    def passes(self, key: str) -> None:
        self._seen.add(key)
        if self._in_with and key in _STARTERS - {"WITH"}:
            self._in_with = False
            if self.head == "WITH" or key != "SELECT":
                self.head, self._seen = key, set()
        if key in ("SELECT", "VALUES", "EXEC", "EXECUTE") and not self._seen & {"ALL", "FIRST"}:
            self.has_source = True

    def goes_on(self, tokens: Tokens, at: int) -> bool:
        """Whether the keyword here, which could start a statement, is part of this one."""
        key = tokens[at].key
        if key == "WITH" and (opens_cte(tokens, at) or Cursor(tokens, at + 1).key == "XMLNAMESPACES"):
            self._in_with = self._awaits(tokens, at)
            return self._in_with
        return key == "WITH" or self._in_with or self._awaits(tokens, at)

    def _awaits(self, tokens: Tokens, at: int) -> bool:
        key, head, before = tokens[at].key, self.head, tokens[at - 1].key
        after = tokens[at + 1].key if at + 1 < len(tokens) else ""
        if before in _JOINERS or (before in ("ALL", "NAME") and tokens[at - 2].key in _SET_OPERATORS):
            return True
        if before == ">" and tokens[at - 2].key == ">" and tokens[at - 3].key == "-":  # Snowflake's pipe
            self.head, self.has_source, self._seen = key, False, set()
            return True
        if head == "RETURN" and before in ("RETURN", "QUERY", "NEXT") and not self._is_tsql:
            return key != "END"
        if key == "UPDATE" and head == "IF" and before in ("IF", "AND", "NOT"):  # a trigger's `IF UPDATE(a)`
            return after == "("
        if key == "RENAME":
            return after != "OBJECT"
        if key == "END":
            return not self._is_tsql and after in (",", "FROM", "AS", "=", ")")
        if key == "GRANT" and not self._is_tsql:  # It is also a column's name, and part of ALTER DEFAULT PRIVILEGES.
            return head == "ALTER" or after not in _PRIVILEGES
        if head in _NEVER_SPLIT or (head == "CREATE" and self._seen & _ROUTINE_WORDS):
            return True
        if head in ("GRANT", "REVOKE", "DENY"):
            return not self._seen & {"TO", "FROM"} or before == "WITH"
        if before == "ON" and head != "SET":
            return True
        if key == "IF":
            return before in _OBJECTS | {"COLUMN", "CONSTRAINT", "SYNONYM"}
        if key == "FETCH":
            return before in ("ROW", "ROWS")
        if key == "MERGE":
            return after == "JOIN" or head == "ALTER"
        return self._is_awaited(key, before, after)

    def _is_awaited(self, key: str, before: str, after: str) -> bool:
        head = self.head
        if key == "SET" and (before in ("UPDATE", "DELETE") or (head == "UPDATE" and "SET" not in self._seen)):
            return True
        if head == "INSERT":
            return not self.has_source and key in ("SELECT", "WITH", "EXEC", "EXECUTE", "ELSE")
        if head == "MERGE":
            return key in ("INSERT", "UPDATE", "DELETE") and not self._is_tsql
        if head == "ALTER":
            parts = ("ALTER", "DROP", "SET") if self._is_tsql else ("ALTER", "DROP", "UPDATE", "DELETE", "TRUNCATE")
            return key in parts and after not in _OBJECTS - {"INDEX"} and not after.startswith("@")
        if head == "CREATE" and key in _QUERIES and not self.has_source:
            return self._as_is_optional or "AS" in self._seen
        if head == "CREATE" and "AS" in self._seen and not self.has_source:
            return key in ("INSERT", "UPDATE", "DELETE")
        if head in ("EXPORT", "UNLOAD") and "TO" in self._seen:  # Db2's and Informix's query needs no brackets.
            return key in _QUERIES and not self.has_source
        if head in ("IMPORT", "LOAD") and "FROM" in self._seen:
            return key == "INSERT" and "INSERT" not in self._seen
        return (before == "BULK" and key == "INSERT") or (head == "REPLACE" and key in _QUERIES and not self.has_source)


def opens_cte(tokens: Tokens, at: int) -> bool:
    cursor = Cursor(tokens, at)
    if not cursor.accept("WITH"):
        return False
    cursor.accept("RECURSIVE")
    return defines_cte(cursor)


def defines_cte(cursor: Cursor) -> bool:
    """Whether `name (a, b) AS (` stands here."""
    if not cursor.take().is_name:
        return False
    if cursor.accept("("):
        while cursor.token.is_name or cursor.key == ",":
            cursor.take()
        cursor.accept(")")
    return cursor.key == "AS" and cursor.peek().key in ("(", "MATERIALIZED", "NOT")
