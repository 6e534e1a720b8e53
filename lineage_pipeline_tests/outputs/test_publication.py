import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.outputs.publication import MARKER, Publication

NAMES = ("a.csv", "manifest.json", "z.csv")

KILLED_AT_A_MOVE = """
import os, sys
from pathlib import Path
from lineage_pipeline_tests.outputs.test_publication import publish

moves_left, move = int(sys.argv[2]), Path.replace

def move_or_die(source, target):
    global moves_left
    if moves_left == 0:
        os._exit(9)
    moves_left -= 1
    return move(source, target)

Path.replace = move_or_die
publish(sys.argv[1], "new")
"""


def publish(folder, text, names=NAMES, withdraw=()):
    with Publication(folder) as publication:
        for name in names:
            publication.stage(name).write_text(text)
        publication.withdraw(withdraw)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if not path.name.startswith(".")}


def test_files_appear_only_when_the_block_ends(tmp_path):
    folder = tmp_path / "deep" / "out"
    with Publication(folder) as publication:
        publication.stage("a.csv").write_text("new")
        assert (contents(folder), (folder / MARKER).is_file()) == ({}, True)
    assert contents(folder) == {"a.csv": "new"}
    assert [path for path in folder.iterdir() if path.is_dir()] == []


def test_an_error_leaves_the_last_output(tmp_path):
    publish(tmp_path, "old")
    with pytest.raises(KeyError), Publication(tmp_path) as publication:
        publication.stage("a.csv").write_text("new")
        publication.withdraw(["z.csv"])
        raise KeyError
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == []


@pytest.mark.parametrize("moves", range(6))
def test_a_kill_leaves_whole_files_and_the_old_manifest(tmp_path, moves):
    publish(tmp_path, "old")
    assert subprocess.run([sys.executable, "-c", KILLED_AT_A_MOVE, tmp_path, str(moves)], check=False).returncode == 9
    after = contents(tmp_path)
    assert (after.keys(), after["manifest.json"]) == (set(NAMES), "old")
    assert set(after.values()) <= {"old", "new"}
    publish(tmp_path, "next")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "next")
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == []


def test_only_our_own_files_are_withdrawn(tmp_path):
    (tmp_path / "jobs.csv").write_text("theirs")
    publish(tmp_path, "old", ["runs.csv", "edges.csv", "report.md"])
    publish(tmp_path, "new", ["edges.csv"], withdraw=["jobs.csv", "runs.csv", "edges.csv"])
    assert contents(tmp_path) == {"jobs.csv": "theirs", "edges.csv": "new", "report.md": "old"}
    (tmp_path / "runs.csv").write_text("theirs")
    publish(tmp_path, "new", [], withdraw=["runs.csv"])
    assert contents(tmp_path)["runs.csv"] == "theirs"


def test_publishers_take_turns(tmp_path):
    def publish_and_look(text):
        with Publication(tmp_path) as publication:
            for name in NAMES:
                publication.stage(name).write_text(text)
            return len(set(contents(tmp_path).values()))

    publish(tmp_path, "first")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(publish_and_look, map(str, range(12)))) == {1}


@pytest.mark.parametrize("name", ["a.csv", MARKER, ".lineage-staging"])
@pytest.mark.parametrize("points_at", ["precious.txt", "."])
def test_a_link_in_the_folder_is_replaced_and_not_followed(tmp_path, name, points_at):
    folder, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    folder.mkdir()
    elsewhere.mkdir()
    (elsewhere / "precious.txt").write_text("theirs")
    (folder / name).symlink_to(elsewhere / points_at)
    publish(folder, "new")
    assert contents(folder) == dict.fromkeys(NAMES, "new")
    assert {path.name: path.read_text() for path in elsewhere.iterdir()} == {"precious.txt": "theirs"}


def test_a_folder_that_is_a_link_is_refused(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "out").symlink_to("real")
    with pytest.raises(LineageError, match="out is a symbolic link"):
        publish(tmp_path / "out", "new")
    assert list((tmp_path / "real").iterdir()) == []


def test_a_file_in_the_folders_place_is_named(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(LineageError, match=r"Cannot write to the output folder .*out: File exists"):
        publish(tmp_path / "out", "new")


def test_a_folder_in_a_files_place_stops_everything(tmp_path):
    (tmp_path / "z.csv").mkdir()
    with pytest.raises(LineageError, match=r"z\.csv is a folder"):
        publish(tmp_path, "new")
    assert not (tmp_path / "a.csv").exists()
