"""A PARTIAL graph takes nothing away from a catalog."""

import json

import pytest

from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.stages.resolve.linking import linker
from lineage_pipeline_tests.trees import write_tree

FILES = {
    "tables.sql": "CREATE TABLE users (id int, ssn text); COMMENT ON COLUMN users.ssn IS '@pii';",
    "copy.sql": "CREATE TABLE copy AS SELECT * FROM users",
    "first.sql": "INSERT INTO shared (a) SELECT a FROM one",
    "second.sql": "INSERT INTO shared (a) SELECT a FROM two",
}
PADDING = "\n-- padding" * 200


class Catalog:
    """A file sink of the folder `etl`."""

    def __init__(self, estate, profile="static"):
        self._file = estate.folder / "sent.ndjson"
        self.settings = (
            f"deliver: {{hub: {{type: file, path: sent.ndjson, profile: {profile}}}}}\n"
            "sources:\n  etl: {type: folder, path: etl, dialect: postgres}\n"
        )
        write_tree(estate.folder / "etl", FILES)
        estate.sweep(self.settings)
        assert self.received()

    def received(self):
        """The subjects of the events since the last call."""
        events = list(map(json.loads, self._file.read_text().splitlines()))
        self._file.write_text("")
        return {(event.get("job") or event["dataset"])["name"] for event in events}


def crash_on(monkeypatch, *files):
    link_unit = linker.link_unit

    def link(request, ask):
        if any(f'"{file}"'.encode() in request for file in files):
            raise RuntimeError("a bug")
        return link_unit(request, ask)

    monkeypatch.setattr(linker, "link_unit", link)


@pytest.mark.parametrize("profile", PROFILES)
def test_units_that_fail_remove_no_job_input_column_or_tag(estate, monkeypatch, profile):
    catalog = Catalog(estate, profile)
    edits = {"tables.sql": f"{FILES['tables.sql']} DROP TABLE old", "second.sql": f"{FILES['second.sql']} WHERE b"}
    write_tree(estate.folder / "etl", edits)
    with monkeypatch.context() as broken:
        crash_on(broken, *edits)
        estate.sweep()
    assert (estate.graph.partial, catalog.received()) == (True, set())
    assert estate.deliveries["hub"].withheld > 0
    estate.sweep()
    assert (estate.deliveries["hub"].withheld, "second.sql" in catalog.received()) == (0, True)


def test_additions_are_sent_at_once_and_true_removals_when_the_graph_is_whole(estate, monkeypatch):
    catalog = Catalog(estate)
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    edits = {"big.sql": PADDING, "new.sql": "DELETE FROM log", "copy.sql": f"{FILES['copy.sql']} WHERE id > 1"}
    write_tree(estate.folder / "etl", edits)
    (estate.folder / "etl/second.sql").unlink()
    estate.sweep()
    assert catalog.received() == {"new.sql", "public.log", "copy.sql", "public.copy"}
    assert estate.deliveries["hub"].withheld == 3
    monkeypatch.delenv("LINEAGE_HARD_FILE_LIMIT_MB")
    estate.sweep()
    assert catalog.received() == {"second.sql", "public.two", "public.shared"}


def test_a_file_that_outgrows_the_cap_keeps_its_lineage(estate, monkeypatch):
    catalog, facts = Catalog(estate), estate.facts
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    write_tree(estate.folder / "etl", {"copy.sql": FILES["copy.sql"] + PADDING})
    estate.sweep()
    assert (estate.facts, estate.gaps, catalog.received()) == (facts, {("file_too_large", "copy.sql")}, set())


def test_an_event_whose_assertions_were_never_recorded_is_not_replaced_blindly(estate, monkeypatch):
    """Release 0.1.0 recorded none."""
    change = Documents.change

    def without_assertions(documents, changes, emptied=()):
        change(documents, {space: keys for space, keys in changes.items() if "asserted" not in space}, emptied)

    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(Documents, "change", without_assertions)
        catalog = Catalog(estate)
    write_tree(estate.folder / "etl", {"second.sql": f"{FILES['second.sql']} WHERE b"})
    crash_on(monkeypatch, "second.sql")
    estate.sweep()
    assert catalog.received() == set()


def test_a_source_that_was_never_swept_makes_the_graph_partial(estate, lineage):
    catalog = Catalog(estate)
    (estate.folder / "etl").rename(estate.folder / "moved")
    write_tree(estate.folder, {"etl/tables.sql": FILES["tables.sql"]})
    write_tree(
        estate.folder, {"lineage.yaml": f"vendor: false\n{catalog.settings}  moved: {{type: folder, path: moved}}"}
    )
    result = lineage("sweep", "etl", "--strict")
    assert (result.code, catalog.received()) == (3, set())
    assert "would remove lineage from hub" in result.out


@pytest.mark.parametrize("file", ["tables.sql", "second.sql"])
def test_a_file_that_stops_parsing_removes_nothing_until_it_is_mended_or_deleted(estate, file):
    catalog = Catalog(estate)
    write_tree(estate.folder / "etl", {"other.sql": "DELETE FROM other"})
    estate.sweep()
    catalog.received()
    write_tree(estate.folder / "etl", {file: "<<<<<<< HEAD"})
    (estate.folder / "etl/other.sql").unlink()
    estate.sweep()
    assert (estate.graph.partial, catalog.received()) == (False, {"other.sql", "public.other"})
    estate.sweep()
    assert (catalog.received(), estate.deliveries["hub"].withheld > 0) == (set(), True)
    (estate.folder / "etl" / file).unlink()
    estate.sweep()
    assert (bool(catalog.received()), estate.deliveries["hub"].withheld) == (True, 0)
