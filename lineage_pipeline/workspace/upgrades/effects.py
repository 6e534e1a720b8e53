"""What a file does to other files, in a form that every later release can read.

A file's rows do not show that it drops a table, defines a stage or fills a template, and its facts are of no use to the
next release. So each publish records this beside the graph. Like the graph's types, `Effects` only gains fields.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.resolver.definitions import ALL_TABLES, Definition, SetParent
from lineage_pipeline.compiler.resolver.environment import MOUNTS, Altered, Created, Declared, Dropped, Export, Included
from lineage_pipeline.core.model.nodes import DatasetKind, Kinship, NodeId
from lineage_pipeline.core.plan.columns import AddColumn, Describe, DropColumn, EditColumn
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.stages.resolve.linking.catalog import NAMES_ENDING_IN
from lineage_pipeline.stages.resolve.linking.relinking import LinkedFile

# Digests of names, from `digests`.
Names = tuple[str, ...]


class Effects(Struct, frozen=True, omit_defaults=True):
    """The names and paths through which one file reaches others."""

    # The tables that it creates, alters or drops.
    tables: Names = ()
    # Those of them that it creates or drops, and so takes over from earlier migrations.
    replaces: Names = ()
    # What no table of the graph shows: routines, triggers, stages, synonyms, foreign servers and the like.
    objects: Names = ()
    # The tables that only their writers need more of: views, and those with generated or partition columns.
    write_targets: Names = ()
    # The keys of its declarations, such as a dbt macro's.
    keys: Names = ()
    # The tables that it declares without a schema, which lend their columns to their namesakes.
    unplaced: Names = ()
    # The schemas whose every table is a foreign one, as after IMPORT FOREIGN SCHEMA.
    schemas: Names = ()
    # Every name that it looks up.
    uses: Names = ()
    # The columns that it adds, changes or drops, by the last part of their table's name.
    columns: dict[str, tuple[str, ...]] = {}
    # The scripts that it includes, and the templates that it fills, as `FileFacts.absorbs` names them.
    includes: tuple[str, ...] = ()
    absorbs: tuple[str, ...] = ()
    # By their symbol, its jobs that others may look for, with their labels.
    jobs: dict[str, tuple[str, ...]] = {}


def digests(names: Iterable[str]) -> Names:
    """A name may be a URL with a password in it, and these are stored before the graph is checked for secrets."""
    return tuple(sorted(set(map(_digest, names))))


def names_of(nodes: Iterable[NodeId]) -> set[str]:
    """The digests by which the linker may know these datasets: `shop.orders` is `orders`, and a file is its path."""
    return {_digest(name) for node in nodes for name in (node.name, last_part(node))}


def last_part(table: NodeId) -> str:
    quoted = table.name.endswith('"') and table.name[:-1].rpartition('"')[2]
    return quoted or table.name.rpartition(".")[2]


def schema_of(table: NodeId) -> str:
    return f"{table.namespace}/{table.name.rpartition('.')[0]}"


@lru_cache(maxsize=2**16)
def _digest(name: str) -> str:
    return digest(name.lower())[:12]


def effects_of(facts: FileFacts, linked: LinkedFile) -> Effects:
    exports = [export for unit in linked.units for own in unit.exports.by_name.values() for export in own]
    created = [export for export in exports if isinstance(export, Created)]
    own_tables = {table.key for table in created}
    altered = [export for export in exports if isinstance(export, Altered) and export.key not in own_tables]
    columns: defaultdict[str, set[str]] = defaultdict(set)
    for table in altered:
        columns[table.key.name].update(_columns_changed(table))
    write_targets = [table.key.name for table in created if _has_rules_for_writes(table.definition)]
    write_targets += (export.key.name for export in exports if _alters_more_than_columns(export))
    objects = [name for export in exports for name in _objects(export)]
    objects += (name for table in altered if _alters_more_than_columns(table) for name in _with_parents(table))
    lowered_keys = (export.key.name for export in exports if isinstance(export, Declared))
    return Effects(
        tables=digests(export.key.name for export in exports if isinstance(export, Created | Altered | Dropped)),
        replaces=digests(export.key.name for export in exports if isinstance(export, Created | Dropped)),
        objects=digests((*objects, *_routines_named(facts))),
        write_targets=digests(write_targets),
        keys=digests((*linked.declares, *lowered_keys)),
        unplaced=digests(table.key.name for table in created if table.unplaced),
        schemas=digests(
            schema_of(replace(key, name=ALL_TABLES).id) for key in own_tables if key.name.startswith(ALL_TABLES)
        ),
        uses=digests(name for unit in linked.units for name in unit.asked if not name.startswith(NAMES_ENDING_IN)),
        columns={table: tuple(sorted(names)) for table, names in sorted(columns.items()) if names},
        includes=tuple(sorted({export.key.name for export in exports if isinstance(export, Included)})),
        absorbs=facts.absorbs,
        jobs={unit.symbol: unit.labels for unit in facts.units if unit.symbol or unit.labels},
    )


def _routines_named(facts: FileFacts) -> Iterator[str]:
    """The routines and triggers that it defines or drops, by the names that migrations replace them by."""
    for unit in facts.units:
        routines = (unit.routine, *unit.drops, *(trigger for _, trigger in unit.triggers))
        yield from (routine.name[-1] for routine in routines if routine)


def _objects(export: Export) -> Iterator[str]:
    if isinstance(export, Created):
        table = export.definition
        is_foreign = table.server or any(parent.kinship is Kinship.FOREIGN for parent in table.parents)
        if table.stands_for or table.session_rows or table.former_names or is_foreign:
            yield from (key.name for key in (export.key, *table.former_names))
    elif export.key == MOUNTS or not isinstance(export, Altered | Dropped | Declared | Included):
        yield export.key.name


def _has_rules_for_writes(table: Definition) -> bool:
    return table.kind is DatasetKind.VIEW or bool(table.formulas or table.generated or table.partitions)


def _alters_more_than_columns(export: Export) -> bool:
    return isinstance(export, Altered) and not all(
        isinstance(alteration, AddColumn | DropColumn | EditColumn | Describe) for alteration in export.alterations
    )


def _with_parents(table: Altered) -> list[str]:
    return [table.key.name, *(step.key.name for step in table.alterations if isinstance(step, SetParent))]


def _columns_changed(table: Altered) -> Iterator[str]:
    for alteration in table.alterations:
        match alteration:
            case AddColumn(column):
                yield column.name
            case DropColumn(name):
                yield name
            case EditColumn(name, new_name, new_type) if new_name or new_type:
                yield from (name, new_name or name)
