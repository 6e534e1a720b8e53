import pytest

from lineage_pipeline import analyze
from lineage_pipeline.sdk.csv.header import header
from lineage_pipeline_tests.trees import write_tree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id;région;day\n1;Nord;2026-01-02\n", (1, ["id", "région", "day"])),
        ("Rates,,\n\nid,region,day\n1,Nord,2026-01-02\n", (3, ["id", "region", "day"])),
        ("Key,,Values,\nid,region,rate,day\n1,Nord,5,2026-01-02\n", (2, ["id", "region", "rate", "day"])),
        (",name,city\na,Ada,Paris\n", (1, ["_col1", "name", "city"])),
        ("id,,city\n1,Ada,Paris\n", (1, ["id", "_col2", "city"])),
        ("1,Nord,5\n2,Est,7\n", (1, [])),
    ],
)
def test_the_header_is_found_below_titles_and_merged_cells(text, expected):
    assert header(text)[:2] == expected


@pytest.mark.parametrize(
    "text",
    [
        "ada@example.org,4012888888881881,Harbour-77\nbo@example.org,4012888888881882,Other-1\n",
        "svc_etl,Pw-Badger-77\nsvc_bi,Pw-Other-12\n",
        "svc_etl,Pw-Badger-77\n",
        "Ada Quill,Paris\nBo Fenn,Lyon\nCy Marsh,New York\n",
        "svc_etl,hunter\nsvc_bi,sesame\n",
        "admin,swordfish\n",
    ],
)
def test_a_row_of_data_is_no_header(text):
    assert header(text).names == []


@pytest.mark.parametrize(
    "text",
    [
        "fruit,weight\napple,3\n",
        "fruit,colour\nApple,Red\nPlum,Blue\n",
        "Code,Description\nA,Active\n",
        "from_stop,to_stop\nelm,oak\noak,ash\n",
        "fruit,shelf_row\n",
        "a,b\n",
    ],
)
def test_a_header_differs_from_the_rows_below_it(text):
    assert header(text).names == text.split("\n")[0].split(",")


def test_an_ambiguous_first_row_is_a_gap_until_a_setting_decides(tmp_path):
    graph = analyze(write_tree(tmp_path, {"a.csv": "fruit,colour\napple,red\n"})).graph
    assert [(gap.code, gap.file, gap.line) for gap in graph.gaps] == [("header_ambiguous", "a.csv", 1)]
    assert [dataset.schema.columns for dataset in graph.datasets] == [()]
    graph = analyze(
        write_tree(tmp_path, {".lineage/config.yaml": "rules: [{files: a.csv, format: csv_with_header}]"})
    ).graph
    assert graph.gaps == ()
    assert [column.name for column in graph.datasets[0].schema.columns] == ["fruit", "colour"]
