"""Cases that are changed so that they still parse, and so reach the resolver and the linker in shapes nobody planned.

`FUZZ_EXAMPLES=20000` tries more of them.
"""

import os
import random
import re
import tempfile
from pathlib import Path

import pytest

import lineage_pipeline
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.core.model.edges import JOB_EDGES, EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline_tests.cases.test_mutations import CASES
from lineage_pipeline_tests.trees import write_tree

BY_KIND = {kind: [case for case in CASES if case.kind == kind] for kind in sorted({case.kind for case in CASES})}
# Most plans come from these kinds.
SHARES = {"sql": 8, "procedure": 8, "dbt": 2, "python": 2}
DIALECTS = sorted({case.dialect for case in BY_KIND["sql"] if case.dialect})
# The cases write keywords in upper case, so these are mostly names.
NAME = re.compile(r"(?<![\w.])(?:[a-z_]\w*\.)*[a-z_]\w*\b|(?<=\.)[a-z_]\w*\b")
ODD_NAMES = (
    "*",
    "t.*",
    "${x}",
    "a.${x}",
    "${x}.${y}",
    '""',
    '"*"',
    "a.b.c.d.e",
    "#t",
    "@v",
    "$1",
    "$0",
    "1",
    "0",
    "NULL",
)
ODD_QUERIES = ("(SELECT * FROM {0})", "(SELECT {0}, {0} FROM {0})", "(SELECT)", "(VALUES (1))", "{0}()", "{0}({0}.*)")


def rename_one(files, path, dice, case):
    """One use of a name becomes another name of the case, an odd one, or a query."""
    names = [name for text in files.values() for name in NAME.findall(text)]
    if places := list(NAME.finditer(files[path])):
        place, other = dice.choice(places), dice.choice(names)
        new = dice.choice([other, other, dice.choice(ODD_NAMES), dice.choice(ODD_QUERIES).format(other), ""])
        files[path] = files[path][: place.start()] + new + files[path][place.end() :]


def merge_names(files, path, dice, case):
    """Two names become one everywhere, which makes cycles and duplicates."""
    if names := NAME.findall(files[path]):
        old, new = dice.choice(names), dice.choice(names)
        files.update({key: re.sub(rf"\b{re.escape(old)}\b", new, text) for key, text in files.items()})


def shuffle_pieces(files, path, dice, case):
    """A statement, a line or a list's item is dropped, repeated or moved."""
    separator = dice.choice([";", "\n", ","])
    pieces = files[path].split(separator)
    piece = pieces.pop(dice.randrange(len(pieces)))
    for _ in range(dice.randrange(3)):
        pieces.insert(dice.randrange(len(pieces) + 1), piece)
    files[path] = separator.join(pieces)


def add_other_case(files, path, dice, case):
    """Cases use the same few names, so their definitions meet."""
    other = dice.choice([other for other in BY_KIND[case.kind] if other.dialect == case.dialect])
    for name, text in other.files.items():
        files[name] = f"{files[name]}\n{text}" if name in files and name.endswith(".sql") else text


def copy_file(files, path, dice, case):
    """As a second definition, or as two migrations."""
    folder, slash, name = path.rpartition("/")
    for prefix in dice.choice([["copy_"], ["V1__", "V2__"]]):
        files[f"{folder}{slash}{prefix}{name}"] = files[path]


CHANGES = (rename_one, rename_one, merge_names, merge_names, shuffle_pieces, add_other_case, copy_file)


def mutated(kind, seed):
    dice = random.Random(f"{kind} {seed}")
    case = dice.choice(BY_KIND[kind])
    files = dict(case.files)
    for _ in range(dice.randint(1, 6)):
        dice.choice(CHANGES)(files, dice.choice(sorted(files)), dice, case)
    # Faulty settings end a scan with an error, as they should.
    files = {path: text for path, text in files.items() if ".lineage/" not in path}
    files |= {path: text for path, text in case.files.items() if ".lineage/" in path}
    return files, dice.choice(DIALECTS) if dice.random() < 0.1 else case.dialect


def faults(files, dialect):
    """A crash in a worker is a gap, while one in the assembly, the events or a question is raised."""
    with tempfile.TemporaryDirectory() as folder:
        lineage = lineage_pipeline.analyze(write_tree(Path(folder, "estate"), files), dialect)
    graph = lineage.graph
    lineage.events()
    datasets, jobs = {dataset.id for dataset in graph.datasets}, {job.id for job in graph.jobs}
    found = [gap.reason for gap in graph.gaps if gap.code is GapCode.WORKER_FAILED]
    ends = {end for edge in graph.column_edges for end in (edge.src, edge.dst) if end}
    ends.update(node for edge in graph.edges if edge.kind not in JOB_EDGES for node in (edge.node, *edge.feeds))
    found += (f"{node} is no dataset" for node in ends - datasets)
    found += (f"{node} is unknown" for node in datasets if node.namespace == UNKNOWN_NAMESPACE)
    owners = {edge.job for edge in graph.edges if edge.kind is not EdgeKind.ASSOCIATION}
    found += (f"{job} is no job" for job in owners.union(edge.job for edge in graph.column_edges) - jobs)
    found += (f"{edge} has a column with no name" for edge in graph.column_edges if "\0" in edge.src_column)
    with lineage.queries() as queries:
        queries.pii()
    return found


@pytest.mark.parametrize("kind", BY_KIND)
@pytest.mark.slow
def test_a_changed_case_links_to_a_sound_graph(kind):
    total = sum(SHARES.get(other, 1) for other in BY_KIND)
    for seed in range(int(os.environ.get("FUZZ_EXAMPLES", 600)) * SHARES.get(kind, 1) // total):
        files, dialect = mutated(kind, seed)
        assert not faults(files, dialect), f"seed {seed}, {dialect}: {files}"
