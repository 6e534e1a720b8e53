"""The command `lineage validate`, which checks a file of OpenLineage events."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from lineage_pipeline.cli.answers import show
from lineage_pipeline.cli.exit_codes import ExitCode
from lineage_pipeline.cli.flags import AsJson
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.core.model.errors import SettingsError


def validate(
    file: Annotated[Path, Argument(metavar="FILE", help="OpenLineage events, as JSON or JSON Lines.")],
    as_json: AsJson = False,
) -> int:
    """Check a file of events, and exit with 3 if one is not valid."""
    from lineage_pipeline.core.text.decoding import decode
    from lineage_pipeline.outputs.openlineage import validation

    try:
        answer = validation.validate(decode(file.read_bytes()))
    except OSError as error:
        raise SettingsError(f"{file}: {error.strerror}") from None
    if as_json:
        show(answer, as_json=True)
    else:
        for problem in answer["problems"]:
            say(f"{file}:{problem['line']}: event {problem['event']}: {problem['problem']}")
        say(f"{answer['events']:,} events, {len(answer['problems']):,} problems")
    return ExitCode.DONE if answer["valid"] else ExitCode.CHECK_FAILED
