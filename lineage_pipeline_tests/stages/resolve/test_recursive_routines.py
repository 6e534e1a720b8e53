"""Routines that call each other freely come to an end, and to the same one after an edit."""

from random import Random

import pytest

import lineage_pipeline
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.trees import write_tree

ROUTINES = 5
ROUTINE = """create function f{number}(a number, b number) return number is v number; begin
select x into v from {table} where k = {first};
if b > 0 then v := {second}; end if;
delete from {table} where k = v;
return v; end;
"""


def random_routine(number, random):
    first, second = (f"f{random.randrange(ROUTINES)}({random.choice('abv')}, {random.choice('abv')})" for _ in "12")
    table = random.choice(["t", "&owner..t"])
    return {f"f{number}.sql": ROUTINE.format(number=number, table=table, first=first, second=second)}


@pytest.mark.parametrize("seed", seeds(4, 1))
def test_a_cycle_of_routines_settles(seed, tmp_path):
    random, root = Random(seed), write_tree(tmp_path / "code", {".lineage/config.yaml": "dialect: oracle"})
    for number in range(ROUTINES):
        write_tree(root, random_routine(number, random))
    with lineage_pipeline.open_project(root) as project:
        write_tree(root, random_routine(0, random))
        project.refresh()
        cold = lineage_pipeline.analyze(root).graph
        assert [gap for gap in cold.gaps if gap.code == "schemas_unsettled"] == []
        assert project.graph == cold
