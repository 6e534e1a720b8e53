"""Jupyter, Databricks, Fabric and Snowflake notebooks. The cells share one state, in the order in which they stand."""

import posixpath
import re
from contextlib import suppress
from functools import lru_cache

from lineage_pipeline.formats.code.jvm.sources import scala_source
from lineage_pipeline.formats.code.notebook.cells import Cell, Notebook, read_notebook, without_indent
from lineage_pipeline.formats.code.notebook.widgets import inject, run_arguments, with_widgets
from lineage_pipeline.formats.code.python.frames.columns import Flavour, Platform
from lineage_pipeline.formats.code.python.frames.expression_frame import Rows
from lineage_pipeline.formats.code.python.frames.pandas_frame import Pandas
from lineage_pipeline.formats.code.python.functions import loaded
from lineage_pipeline.formats.code.python.parameters.environment import passed_on
from lineage_pipeline.formats.code.python.program import Program
from lineage_pipeline.formats.code.python.source import Source, python_source
from lineage_pipeline.formats.code.python.testing import is_test
from lineage_pipeline.sdk.connections import in_schema, parse_connection
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_statement
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.files.binding import run_script
from lineage_pipeline.sdk.files.jobs import find_job
from lineage_pipeline.sdk.files.paths import code_file, match_basis
from lineage_pipeline.sdk.model import A_TEST, Connection, GapCode, Unparsable
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.plans import Define, FileFacts, Name, Note, Select, Star, WriteMode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import FORMATTED, Text, joined, separated

_LINE_MAGIC = re.compile(r"(?P<indent>\s*)(?:(?P<target>\w+)\s*=\s*)?(?P<sign>!(?!=)|%(?=[a-z]))(?P<rest>.*)")
_FOR_IPYTHON = re.compile(r"(?:pip|conda) install .*|;|[\w.]+\?\??|\?\??[\w.]+")
_INTERPOLATION = re.compile(r"\{\{\s*(\w+)\s*\}\}|\$?\{(\w+)\}|\$(\w+)")
_WORD = re.compile(r'"[^"]*"|\S+')
_SQL_FILE_OPTION = re.compile(r"""^\s*(?:-f|--file)[ =]+["']?([^\s"']+)""")
_WITHOUT_CODE = {
    "md",
    "markdown",
    "html",
    "pip",
    "conda",
    "configure",
    "latex",
    "javascript",
    "js",
    "svg",
    "tags",
}
_PYTHON = {"python", "pyspark", "time", "timeit", "capture", "local"}
_TEST_AFFIX = re.compile(r"^test_|_tests?$")
_ASSERTION = re.compile(r"^[ \t]*assert", re.MULTILINE)
_SHELLS = {"sh", "bash", "shell", "script"}

_LineMagic = tuple[Text, re.Match[str]]


def read(text: str, context: Context) -> FileFacts:
    try:
        notebook = read_notebook(text, context.path)
    except Unparsable as error:
        return FileFacts(notes=(Note(error.line, GapCode.SYNTAX_ERROR, str(error)),))
    if _is_test(notebook):
        return FileFacts(unread=A_TEST)
    _follow(context.recorder, notebook)
    return context.recorder.facts()


def follow(recorder: Recorder) -> None:
    """A notebook that does not parse has that gap by itself."""
    with suppress(Unparsable):
        if not _is_test(notebook := _parsed(str(recorder.text), recorder.tree.path)):
            _follow(recorder, notebook)


def _is_test(notebook: Notebook) -> bool:
    """By the rules for a Python file of its name; or it is `load_tests`, which runs `load` and then asserts."""
    code = "\n".join(line for cell in notebook.cells if cell.language in _PYTHON for line in cell.lines)
    stem = posixpath.splitext(notebook.path)[0]
    subject, is_named_so = _TEST_AFFIX.subn("", posixpath.basename(stem))
    if is_named_so and _ASSERTION.search(code):
        run = re.compile(rf"""(?:%run\s|notebook\.run\()(?:.*["'/])?{re.escape(subject)}\b""")
        if any(run.search(line) for cell in notebook.cells for line in cell.lines):
            return True
    return is_test(code, f"{stem}.py")


def _follow(recorder: Recorder, notebook: Notebook) -> None:
    reader = _Reader(recorder, notebook)
    reader.run(notebook)
    reader.program.finish()


# Many tasks run one notebook, and many notebooks include one.
_parsed = lru_cache(maxsize=64)(read_notebook)


class _Reader:
    def __init__(self, recorder: Recorder, notebook: Notebook) -> None:
        recorder.job.kind = "notebook"
        self.program = Program(recorder)
        self._recorder = recorder
        self._seen = {notebook.path}
        is_databricks = notebook.platform == "databricks" or recorder.options.dialect == "databricks"
        self.program.machine.state(Platform).is_databricks = is_databricks
        recorder.lakehouse = lakehouse = notebook.lakehouse
        connection = Connection("databricks" if is_databricks else notebook.platform)
        self._connection = in_schema(connection, lakehouse and lakehouse.name)
        self._results: set[str] = set()

    def run(self, notebook: Notebook) -> None:
        self._recorder.builder.quote(
            "" if notebook.path == self._recorder.tree.path else notebook.path, notebook.quoted
        )
        variables, is_own = self.program.scope.variables, notebook.path == self._recorder.tree.path
        if is_own and notebook.platform is None and not any(cell.has_parameters for cell in notebook.cells):
            inject(variables, (), self.program.at(self._recorder.here(1)))
        for cell in notebook.cells:
            known = set(variables) if cell.has_parameters else ()
            place = cell.lines[0].place.through(cell.lines[-1].place)
            with self.program.bounded(place.line if is_own else 1):
                if cell.language == "sql" and notebook.uses_result_of(cell):
                    self._keep_result(cell, place)
                elif cell.language in _PYTHON:
                    self._python(cell)
                elif cell.language not in _WITHOUT_CODE:
                    self._other_cell(cell, place)
                if cell.has_parameters and is_own:
                    inject(variables, [name for name in variables if name not in known], self.program.at(place))

    def _other_cell(self, cell: Cell, place: Span) -> None:
        text, arguments = cell.code, cell.arguments or Text("", place)
        if cell.language in ("scala", "spark", "scalaspark"):
            self.program.run(scala_source(text))
        elif cell.language in ("sql", "sparksql", "bigquery", "tsql"):
            self._sql(text, cell.language, arguments, place)
        elif cell.language in _SHELLS:
            self._recorder.run_shell(text, passed_on(None, self.program.at(place)))
        elif cell.language == "run":
            self._include(arguments or text.stripped())
        elif cell.language == "fs":
            self._file_command(text, place)
        elif cell.language in ("writefile", "file"):
            self._written_file(arguments.rpartition(" ")[2], place)
        else:
            self._recorder.report(place, GapCode.LANGUAGE_UNSUPPORTED, f"no reader for {cell.language} cells")

    def _file_command(self, text: Text, place: Span) -> None:
        """Of Databricks' `%fs` commands, only `cp` and `mv` move data."""
        words = [word.strip("\"'") for word in _WORD.findall(text) if not word.startswith("-")]
        if len(words) >= 3 and words[0] in ("cp", "mv"):
            transfers = Transfers(self._recorder, place)
            source, target = (transfers.file(Text(path, place)) for path in words[1:3])
            transfers.pour(target, [transfers.read(source)])

    def _written_file(self, path: str, place: Span) -> None:
        if path.endswith((".py", ".sql", ".sh")) and not code_file(self._recorder, path, place):
            reason = f"the code that this cell writes to {path} is not read, and that file is not among the files"
            self._recorder.report(place, GapCode.INCLUDE_NOT_FOUND, reason)

    def _keep_result(self, cell: Cell, place: Span) -> None:
        """Python has a Snowflake cell's rows as a variable, and SQL as `{{name}}`."""
        text = self._interpolated(cell.code)
        if rows := SqlRunner(self._recorder, place, self._connection).run(text, keeps_rows=True).rows:
            self._results.add(cell.result)
            self.program.scope.variables[cell.result] = Rows(rows, Flavour.SPARK)
            everything = Select(rows.read(place.line), (Star(place.line),))
            view = Define(place.line, Name((cell.result.lower(),), place.line), rows=everything, temporary=True)
            self._recorder.add(place, [view])

    def _python(self, cell: Cell) -> None:
        for part in _code_and_magics(cell):
            if isinstance(part, Source):
                self.program.run(part)
            else:
                self._line_magic(*part)

    def _line_magic(self, line: Text, magic: re.Match[str]) -> None:
        command, place = line.group(magic, "rest"), line.stripped().place
        name, rest = command.partition(" ")[0], _after_first_word(command)
        if magic["sign"] == "!":
            self._recorder.run_shell(self._interpolated(command))
        elif name in ("sx", "system"):
            self._recorder.run_shell(self._interpolated(rest))
        elif name == "run":
            self._include(rest)
        elif name == "sql" and "://" in (url := self._interpolated(rest.stripped())).partition(" ")[0]:
            self._connection = parse_connection(url)
        elif name == "sql" and (option := _SQL_FILE_OPTION.search(rest)):
            SqlRunner(self._recorder, place, self._connection).run_file(self._interpolated(rest.group(option, 1)))
        elif name == "sql" and " " in rest.strip():
            self._sql(rest, name, Text(f"{magic['target']} <<" if magic["target"] else "", place), place)
        elif is_statement(rest.strip("\"' ")):
            self._recorder.report(place, GapCode.DYNAMIC_SQL, f"SQL is handed to %{name}, which may run it")

    def _sql(self, text: Text, language: str, arguments: Text, place: Span) -> None:
        connection = Connection(language) if language in ("bigquery", "tsql") else self._connection
        stored = re.search(r"(\w+)\s*<<", arguments) or (
            re.match(r"([A-Za-z_]\w*)", arguments) if language == "bigquery" else None
        )
        destination = re.search(r"--destination_table[= ](\S+)", arguments)
        queries = SqlRunner(self._recorder, place, connection)
        text = with_widgets(text, self.program.at(place))
        rows = queries.run(self._interpolated(text), keeps_rows=bool(stored or destination)).rows
        if rows and destination:
            transfers = Transfers(self._recorder, place)
            transfers.write(
                transfers.table(arguments.group(destination, 1), connection=connection), rows, WriteMode.OVERWRITE
            )
        if rows and stored:
            self.program.scope.variables[stored[1]] = Pandas(rows)

    def _interpolated(self, text: Text) -> Text:
        """Magics take Python's variables."""
        variables = self.program.scope.variables | {name: Text(name, text.place) for name in self._results}
        marks = (
            (found, loaded(variables.get(found[1] or found[2] or found[3]))) for found in _INTERPOLATION.finditer(text)
        )
        return text.substituted(
            ((*found.span(), value) for found, value in marks if isinstance(value, Text)), FORMATTED
        )

    def _include(self, argument: Text) -> None:
        """`%run` lends its definitions. What the other notebook reads and writes stays its own."""
        recorder = self._recorder
        written = next((word.strip("\"'") for word in _WORD.findall(argument) if not word.startswith("-")), "")
        path = find_job(recorder, argument.place, written, is_notebook=True) if written else None
        if path is None:
            recorder.report(argument.place, GapCode.INCLUDE_NOT_FOUND, f"{written} is not among the files")
            return
        inputs, stated = self.program.inputs, run_arguments(argument)
        named = {**(inputs.received.named() if inputs.received else {}), **stated}
        words = tuple(argument.group(word).stripped("\"'") for word in _WORD.finditer(argument))
        arguments = [] if stated or written not in words else words[words.index(written) + 1 :]
        given = Parameters([self._interpolated(word) for word in arguments], named=named)
        run_script(recorder, argument.place, path, given, match_basis(written, path, argument.place))
        inputs.widgets |= stated
        if path not in self._seen:
            self._seen.add(path)
            try:
                other = _parsed(recorder.tree.text(path) or "", path)
            except Unparsable:
                return
            with recorder.recording(None):
                self.run(other)


@lru_cache(maxsize=1024)
def _code_and_magics(cell: Cell) -> list[Source | _LineMagic]:
    """A magic at the margin runs between the code before it and after it. One in a block runs after the block."""
    lines = [line.part(0, 0) if _FOR_IPYTHON.fullmatch(line) else line for line in without_indent(cell.lines)]
    parts: list[Source | _LineMagic] = []
    start, waiting = 0, list[_LineMagic]()
    for at, line in enumerate([*lines, Text("!", lines[-1].place)]):
        magic = _LINE_MAGIC.fullmatch(line)
        if magic is None or "\n".join(lines[start:at]).count('"""') % 2:
            continue
        waiting.append((line, magic))
        if magic["rest"].startswith(("time ", "timeit ")):
            lines[at] = joined([line.group(magic, "indent"), _after_first_word(line.group(magic, "rest"))])
        elif magic["indent"]:
            lines[at] = line.substituted([(magic.end("indent"), len(line), "pass")])
        else:
            if start < at:
                parts.append(python_source(separated("\n", lines[start:at])))
            parts += waiting
            start, waiting = at + 1, []
    return parts


def _after_first_word(text: Text) -> Text:
    return text.part(len(text.partition(" ")[0]) + 1)
