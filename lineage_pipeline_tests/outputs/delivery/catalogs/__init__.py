"""Mock catalogs. Each keeps what the real server would keep, by the rules in the source files that it names."""

from lineage_pipeline_tests.trees import write_tree


def deliver(estate, server, profile, files, dialect="postgres"):
    """Writes the files into the source `etl`, and sweeps it into the catalog."""
    write_tree(estate.folder / "etl", files)
    estate.sweep(
        f"sources: {{etl: {{type: folder, path: etl, dialect: {dialect}}}}}\n"
        f"deliver: {{catalog: {{type: http, url: '{server.url}', profile: {profile}}}}}"
    )
    return estate.deliveries["catalog"]
