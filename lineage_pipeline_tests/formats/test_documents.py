from lineage_pipeline.formats.program.documents import load_json


def test_a_skipped_value_is_none_and_what_follows_keeps_its_line():
    text = '{"outputs" :\n [{"a": "]}\\""},\n 2],\n"source": ["outputs", "b\\n"]}'
    document = load_json(text, "a.ipynb", skipped=("outputs",))
    assert document == {"outputs": None, "source": ["outputs", "b\n"]}
    assert [each.place.line for each in document["source"]] == [4, 4]
