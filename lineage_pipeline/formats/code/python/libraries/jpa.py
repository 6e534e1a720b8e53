"""Finds the tables behind JPQL and Spring Data's repositories, which name entity classes. Columns are not followed."""

import ast
import re

from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import Text

# The members that Java's translation adds: an entity's schema and table, and a repository's entity.
TABLE_MEMBER = "@table"
ENTITY_MEMBER = "@entity"

_ENTITY_IN_QUERY = re.compile(
    r"\b(?i:(delete\s+from|update|insert\s+into)|from|join(?:\s+fetch)?)\s+([A-Z]\w*)\b(?!\.)"
)
_JPA_RECEIVER = re.compile(r"(?i)entityManager|\bem\b|session")
_READS = re.compile(r"(?:find|get|read|query|search|stream|count|exists)(?:[A-Z]|$)")
_WRITES = re.compile(r"(?:save|delete|remove)(?:[A-Z]|$)")


def run_query(callee: Unknown, call: Call) -> Value:
    """`entityManager.createQuery("select o from Order o")`. JDBI's method of that name takes SQL."""
    receiver = " ".join(f"{link.name} {link.label}" for link in callee.chain())
    if not isinstance(query := call.get(0), Text) or not _JPA_RECEIVER.search(receiver):
        return MISSING
    entities = list(_ENTITY_IN_QUERY.finditer(query))
    for found in entities:
        _record(class_named(found[2], call, call), call, writes=found[1] is not None)
    return callee.after(call) if entities else MISSING


def use_repository(repository: JvmObject, method: str, call: Call) -> None:
    """Spring Data makes the method from its name, as `findByDay` or `saveAll`."""
    entity = repository.scope.variables.get(ENTITY_MEMBER)
    if entity is not None and ((writes := _WRITES.match(method)) or _READS.match(method)):
        _record(entity, call, writes=writes is not None)


def class_named(name: str, place: Call, call: Call) -> Value:
    """What the name means in the file of `place`."""
    return call.machine.evaluate_in(
        place.source.path, [ast.copy_location(ast.Name(name, ast.Load()), place.node)], call
    )


def _record(entity: Value, call: Call, *, writes: bool) -> None:
    """The name of a table that the entity does not state depends on the application's naming strategy."""
    stated = entity.scope.variables.get(TABLE_MEMBER, ()) if isinstance(entity, JvmObject) else ()
    table = call.transfers.table(*(call.as_text(part) for part in stated if part is not None))
    if writes:
        call.transfers.touch(table)
    else:
        call.transfers.read(table)
