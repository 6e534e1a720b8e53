import re
from pathlib import Path

import pytest
from typer.main import get_command

import lineage_pipeline
from lineage_pipeline.cli.app import app
from lineage_pipeline.cli.exit_codes import ExitCode

DOCS = Path(__file__).parents[2] / "docs"
ROOT_COMMAND = get_command(app)


def _documented():
    """By section: the first cell of each table row, and the flags that are explained in another section."""
    documented = {}
    for section in re.split(r"(?m)^## ", (DOCS / "cli.md").read_text()):
        cells = re.findall(r"(?m)^\| `?\[?([\w-]+)[^|]*\|", section)
        shared = "".join(re.findall(r"(?m)^(?:Common flags|As for `\w+`): .*", section))
        documented[section.partition("\n")[0]] = {*cells, *re.findall(r"--[\w-]+", shared)}
    return documented


@pytest.mark.parametrize("name", ROOT_COMMAND.commands)
def test_every_command_and_flag_has_help_and_docs(name):
    command = ROOT_COMMAND.commands[name]
    assert command.help
    assert [parameter.name for parameter in command.params if not parameter.help] == []
    flags = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
    assert {cell for cell in _documented()[f"lineage {name}"] if cell.startswith("--")} == flags


def test_every_exit_code_and_variable_is_documented():
    assert _documented()["Exit codes"] - {"Code"} == {str(code.value) for code in ExitCode}
    source = "".join(file.read_text() for file in Path(lineage_pipeline.__file__).parent.rglob("*.py"))
    # LINEAGE_PIPELINE is no variable, but what Data.Rentgen is told as the integration's name.
    variables = set(re.findall(r'"(LINEAGE_[A-Z_]+)"', source)) - {"LINEAGE_PIPELINE"}
    assert variables <= set(re.findall(r"\w+", (DOCS / "cli.md").read_text()))


def test_version_and_help(lineage):
    assert vars(lineage("--version")) == {"code": 0, "out": f"lineage {lineage_pipeline.__version__}\n", "err": ""}
    shown = lineage("--help")
    assert (shown.code, set(ROOT_COMMAND.commands) - set(shown.out.split())) == (0, set())
    assert (lineage().code, lineage("frobnicate").code) == (64, 64)


def test_the_doctor_says_what_degrades_and_what_to_do(lineage, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "2.5")
    result = lineage("doctor")
    assert result.code == 0
    assert re.search(r"(?m)^ok +sqlglot +\d", result.out)
    assert re.search(r"(?m)^missing +git\n +Evidence does not link to a commit. Install Git.$", result.out)
    assert "Caps: 2.5 MB" in result.out
