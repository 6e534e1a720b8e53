from lineage_pipeline.outputs.source_links import file_url
from lineage_pipeline_tests.trees import write_tree

JOB = """<?xml version="1.0" encoding="ISO-8859-2"?><ProcessType><node componentName="tFileInputDelimited">
<elementParameter name="UNIQUE_NAME" value="a"/><elementParameter name="FILENAME" value="&quot;/in/łódź.csv&quot;"/>
</node></ProcessType>"""


def test_a_project_is_read_in_its_declared_encoding_and_links_to_git(estate):
    write_tree(estate.folder / "SALES", {"process/a_0.1.item": JOB.encode("iso-8859-2")})
    estate.sweep(
        "sources: {studio: {type: talend, path: SALES, url: 'https://example.com/data/sales.git', branch: main}}"
    )
    assert estate.facts == {"process/a_0.1.item reads /in/łódź.csv"}
    assert (
        file_url(estate.graph.sources[0], "process/a_0.1.item")
        == "https://example.com/data/sales/blob/main/process/a_0.1.item"
    )
