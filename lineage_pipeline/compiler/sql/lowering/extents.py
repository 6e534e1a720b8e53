"""Finds the first and the last token of an expression. sqlglot keeps the places of names and literals alone."""

from lineage_pipeline.compiler.sql.tokens import NUMBER, SYMBOL, Tokens, keywords

_OPENER_OF = {")": "(", "]": "[", "END": "CASE"}
_OPENERS = frozenset(_OPENER_OF.values())
_QUERY_STARTS = keywords("SELECT WITH VALUES FROM")
_BEFORE = _OPENERS | keywords(
    ", SELECT DISTINCT ALL FROM JOIN APPLY WHERE PREWHERE ON HAVING QUALIFY BY SET WHEN RETURNING VALUES USING WITH "
    "PERCENT TIES LIMIT OFFSET MATCH_CONDITION"
)
_AFTER = keywords(
    ") ] , FROM INTO WHERE PREWHERE GROUP ORDER SORT CLUSTER DISTRIBUTE HAVING QUALIFY WINDOW LIMIT OFFSET FETCH FOR "
    "UNION EXCEPT INTERSECT MINUS JOIN INNER LEFT RIGHT FULL CROSS OUTER NATURAL LATERAL ON WHEN THEN SET RETURNING "
    "CONNECT START SETTINGS OPTION"
)
# A bracket after one of these holds an operand. After any other word it holds the arguments of a call.
_OPERATORS = _BEFORE | keywords("AND OR NOT THEN ELSE BETWEEN LIKE")
# In these pairs a word that could start a clause is part of an expression.
_WITHIN = {("IS", "DISTINCT"), ("NOT", "DISTINCT"), ("DISTINCT", "FROM"), ("WITHIN", "GROUP"), ("VALUE", "FOR")}
_BRACKETS = _OPENERS.union(_OPENER_OF)
# The searches for an expression's ends pass over all other keys. A literal's key is empty.
_MATTER_BEFORE = _BEFORE | _BRACKETS | {"AND", ""}
_MATTER_AFTER = _AFTER | _BRACKETS | {"AND", "BETWEEN"}


class Extents:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._keys = keys = [*[token.key for token in tokens], ","]
        self._partners: dict[int, int] = {}
        self._enclosing: list[int] = []
        opened = [-1]
        for at, key in enumerate(keys):
            self._enclosing.append(opened[-1])
            if key not in _BRACKETS:
                continue
            if key in _OPENERS:
                opened.append(at)
            elif keys[opened[-1]] == _OPENER_OF[key]:
                self._partners[at], self._partners[opened.pop()] = opened[-1], at
                self._enclosing[at] = opened[-1]

    def around(self, at: int, groups: int, queries: int, *, ends_at_and: bool) -> tuple[int, int]:
        """The expression that holds the token `at` within so many brackets that group and so many subqueries.

        In `WHERE (a + 1) * 2 > b AND c`, from `a` and with one group, that is `(a + 1) * 2 > b`.
        """
        keys, first, last = self._keys, at, at
        while (opener := self._enclosing[first]) in self._partners:
            if keys[opener] == "(" and keys[opener + 1] in _QUERY_STARTS:
                queries -= 1
            elif keys[opener] == "(" and (keys[opener - 1] in _OPERATORS or not self._tokens[opener - 1].is_name):
                groups -= 1
            if queries < 0 or groups < 0:
                break
            first, last = opener, self._partners[opener]
        first = self._start(first, ends_at_and)
        return first, self._end(first, last, ends_at_and)

    def along(self, extent: tuple[int, int], steps: int) -> tuple[int, int] | None:
        """The expression that stands so many commas after this one in a list; or before it, if `steps` is negative."""
        first, last = extent
        for _ in range(abs(steps)):
            comma = last + 1 if steps > 0 else first - 1
            if comma < 1 or comma + 1 >= len(self._tokens) or self._keys[comma] != ",":
                return None
            at = comma + 1 if steps > 0 else min(comma - 1, self._partners.get(comma - 1, comma))
            first = self._start(at, ends_at_and=False)
            last = self._end(first, at, ends_at_and=False)
        return first, last

    def _start(self, first: int, ends_at_and: bool) -> int:
        while first > 0:
            if (key := self._keys[first - 1]) not in _MATTER_BEFORE:
                first -= 1
                continue
            ends_operand = key == ")" or self._tokens[first - 1].kind is NUMBER
            if ends_operand and (self._tokens[first].kind is not SYMBOL or self._keys[first] == "("):
                break  # as after `TOP 10`
            if key == ")" and self._keys[self._partners.get(first - 1, 0) - 1] in ("ON", "TOP") and not ends_at_and:
                break
            if (key in _BEFORE and not self._is_within(first - 1)) or (ends_at_and and key == "AND"):
                break
            first = self._partners.get(first - 1, first - 1)
        return first

    def _end(self, first: int, last: int, ends_at_and: bool) -> int:
        keys, count, at, awaits_and = self._keys, len(self._tokens), first, False
        while at < count:
            if (key := keys[at]) not in _MATTER_AFTER:
                at += 1
                continue
            is_end = (key in _AFTER and not self._is_within(at)) or (key == "AND" and ends_at_and and not awaits_and)
            if is_end and at > last:
                break
            awaits_and = key == "BETWEEN" or (awaits_and and key != "AND")
            at = max(self._partners.get(at, at), at) + 1
        return at - 1

    def _is_within(self, at: int) -> bool:
        if (key := self._keys[at]) == "," or key in _BRACKETS:
            return False
        before, after = self._keys[at - 1], self._keys[at + 1]
        is_name = "." in (before, after) or before == "AS" or (key in ("LEFT", "RIGHT") and after == "(")
        return is_name or (before, key) in _WITHIN
