import json

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree


def component(**parameters):
    def cells(row):
        return {"values": {at: {"value": value} for at, value in enumerate(row.split())}}

    stated = [
        {"name": name.replace("_", " "), "elements": dict(enumerate(map(cells, rows.split(", "))))}
        for name, rows in parameters.items()
    ]
    return {"parameters": dict(enumerate(stated))}


def test_in_an_export_of_one_line_an_unused_column_leads_to_no_other_flows_table(tmp_path):
    components = {
        1: component(Name="A", Table_Name="a", Column_Names="x"),
        2: component(Name="B", Target_Table_Name="b", Column_Mapping="x x"),
        3: component(Name="C", Table_Name="c", Column_Names="y, unused"),
        4: component(Name="D", Target_Table_Name="d", Column_Mapping="y y"),
    }
    connectors = {1: {"sourceID": 1, "targetID": 2}, 2: {"sourceID": 3, "targetID": 4}}
    job = {"id": 1, "components": components, "connectors": connectors}
    text = json.dumps({"dbEnvironment": "redshift", "jobsTree": {}, "transformationJobs": [job]})
    edges = analyze(write_tree(tmp_path, {"export.json": text})).graph.column_edges
    assert {(edge.src_column, edge.dst and edge.dst.name) for edge in edges} == {
        ("x", "public.b"),
        ("y", "public.d"),
        ("unused", None),
    }
    assert {text[edge.evidence.position - 1 : edge.evidence.end_position - 1] for edge in edges} == {"x", "y", "unused"}
