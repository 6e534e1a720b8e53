import pytest

from lineage_pipeline.formats.csv_file import header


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
    assert header(text) == expected
