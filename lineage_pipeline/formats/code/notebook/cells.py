"""A notebook's cells, from any of the forms in which it is saved."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from lineage_pipeline.formats.code.python.source import parsed
from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.documents import dig, entries, load_json, text_at, texts
from lineage_pipeline.sdk.onelake import Lakehouse, default_lakehouse
from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.redaction import languages
from lineage_pipeline.sdk.text import Text, separated

_OUTLINES = {
    **dict.fromkeys(("python", "pyspark"), languages.python),
    **dict.fromkeys(("scala", "spark", "scalaspark"), languages.jvm),
}
_HEADER = re.compile(r"(#|--|//) (Databricks|Fabric|Synapse Analytics) notebook source")
# A notebook whose first line was cut off still has the marks between its cells.
_DATABRICKS_CELL = re.compile(r"^(#|--|//) COMMAND -{10}\s*$", re.MULTILINE)
_OF_FABRIC = re.compile(r'\A(?:#|--|//) Fabric notebook|"default_lakehouse(?:_name)?":')
_SEPARATOR = re.compile(r"(?:#|--|//) (?:COMMAND -+|(?P<kind>PARAMETERS CELL|CELL|MARKDOWN|METADATA) \*+)\s*")
_MAGIC_PREFIX = re.compile(r"^(?:#|--|//) MAGIC ?")
_CELL_MAGIC = re.compile(r"%%(\w+)[ \t]*(.*)")
_WRAPPING_MAGIC = re.compile(r"%%(?:time|timeit|capture)\b")
# Databricks and Zeppelin write a cell's magic with one sign, which to IPython marks a magic for that line alone.
_PLATFORM_MAGIC = re.compile(
    r"%(sql|python|py|pyspark|scala|spark|sparksql|sparkr|r|sh|md|fs|run|pip|configure|tsql)\b(?:-sandbox)?[ \t]*(.*)",
    re.IGNORECASE,
)
_SPARKMAGIC_LANGUAGE = re.compile(r"(?:^|\s)(?:-c|--context|-l|--language)[ =](sql|python|scala|r)\b", re.IGNORECASE)
_UNKNOWN_TO_IPYTHON = {"python", "py", "pyspark", "scala", "r", "sh", "md", "fs"}
_CODE_MAY_FOLLOW = {"python", "pyspark", "scala", "scalaspark", "sh", "fs"}
_LANGUAGES = {"#": "python", "--": "sql", "//": "scala"}


@dataclass(eq=False)
class Cell:
    """`arguments` follow the cell's magic. Other cells use its `result`.

    The second part of a cell starts after `skipped` lines. One that `has_parameters` sets the defaults of those.
    """

    position: int
    language: str
    lines: list[Text] = field(default_factory=list)
    arguments: Text | None = None
    result: str = ""
    skipped: int = 0
    has_parameters: bool = False

    @property
    def code(self) -> Text:
        return separated("\n", self.lines)


@dataclass(eq=False)
class Notebook:
    path: str
    platform: str | None
    cells: list[Cell]
    lakehouse: Lakehouse | None = None

    def uses_result_of(self, cell: Cell) -> bool:
        use = re.compile(rf"\b{re.escape(cell.result)}\b(?:\.\w|\[|\s*\}}\}})")
        later = (line for later in self.cells if later.position > cell.position for line in later.lines)
        return bool(cell.result) and any(map(use.search, later))

    @cached_property
    def quoted(self) -> Quoted:
        """Saved output is left out, and a snippet starts with its cell and line."""
        captions = [
            f"cell {cell.position}, line {number}: "
            for cell in self.cells
            for number, _ in enumerate(cell.lines, cell.skipped + 1)
        ]
        return Quoted.of_code([line for cell in self.cells for line in cell.lines], self._outline, captions)

    def _outline(self, text: str) -> str:
        """Each cell's lines by that cell's language."""
        lines = iter(text.split("\n"))
        cells = ((cell.language, "\n".join(islice(lines, len(cell.lines)))) for cell in self.cells if cell.lines)
        return "\n".join(_OUTLINES.get(language, languages.plain)(code) for language, code in cells)


def read_notebook(text: str, path: str) -> Notebook:
    """Raises `Unparsable`."""
    notebook = _from_json(text, path) if path.lower().endswith((".ipynb", ".json")) else _from_script(text, path)
    if _OF_FABRIC.search(text):
        notebook.lakehouse = default_lakehouse(text)
        notebook.platform = notebook.platform or "spark"
    parts = (part for cell in notebook.cells for part in _split_at_magic(cell))
    cells = [cell for cell in parts if any(map(str.strip, cell.lines))]
    platform = notebook.platform
    if platform is None and any(map(_needs_databricks, cells)):
        notebook.platform = "databricks"
    notebook.cells = [_with_magic(cell, platform) for cell in cells]
    return notebook


def _from_json(text: str, path: str) -> Notebook:
    document = load_json(text, path, skipped=("outputs", "attachments", "widgets"))
    in_synapse = dig(document, "properties", "cells") is not None  # Its Git folder wraps each notebook.
    document = dig(document, "properties") if in_synapse else document
    metadata = dig(document, "metadata") or {}
    databricks = dig(metadata, "application/vnd.databricks.v1+notebook")
    stated = (
        text_at(databricks, "language")
        or text_at(metadata, "language_info", "name")
        or text_at(metadata, "kernelspec", "language")
    )
    is_spark = in_synapse or "spark" in text_at(metadata, "kernelspec", "name").lower() + text_at(
        metadata, "kernel_info", "name"
    )
    sheets = entries(document, "worksheets") or [document]
    cells = []
    for position, entry in enumerate((cell for sheet in sheets for cell in entries(sheet, "cells")), 1):
        own = dig(entry, "metadata")
        cell = Cell(position, "sql" if _is_marked_as_sql(own) else stated.lower() or "python")
        cell.has_parameters = "parameters" in texts(own, "tags")
        cell.result = text_at(own, "resultVariableName") or text_at(own, "name")
        pieces = texts(entry, "source") or texts(entry, "input") if entry.get("cell_type") == "code" else []
        lines = (line for piece in pieces for line in piece.part(0, len(piece.removesuffix("\n"))).lines())
        cell.lines = [_code_of(line) for line in lines]  # A script that was converted keeps its prefixes.
        cells.append(cell)
    is_snowflake = text_at(metadata, "kernelspec", "name") == "streamlit" or any(
        cell.language == "sql" and cell.result for cell in cells
    )
    platform = "databricks" if databricks else "spark" if is_spark else "snowflake" if is_snowflake else None
    return Notebook(path, platform, cells)


def _is_marked_as_sql(metadata: object) -> bool:
    """Snowflake, VS Code and Azure Data Studio mark a cell's language beside it, with no magic."""
    marks = (("language",), ("vscode", "languageId"), ("dotnet_interactive", "language"))
    return any(text_at(metadata, *keys).lower() == "sql" for keys in marks)


def _from_script(text: str, path: str) -> Notebook:
    header = _HEADER.match(text)
    mark = header or _DATABRICKS_CELL.search(text)
    language = _LANGUAGES[mark[1]] if mark else "python"
    cells = [Cell(1, language)]
    for number, line in enumerate(Text.written(text, file=path).lines(), 1):
        if separator := _SEPARATOR.fullmatch(line):
            is_metadata = separator["kind"] == "METADATA"
            position = cells[-1].position + (not is_metadata and (separator["kind"] is None or len(cells) > 2))
            cells.append(Cell(position, "md" if is_metadata or separator["kind"] == "MARKDOWN" else language))
            cells[-1].has_parameters = separator["kind"] == "PARAMETERS CELL"
        elif (cells[-1].lines or line.strip()) and not (header and number == 1) and " DBTITLE " not in line[:12]:
            if _ends_markdown(line, cells[-1]):
                cells.append(Cell(cells[-1].position, language, skipped=len(cells[-1].lines)))
            cells[-1].lines.append(_code_of(line))
    is_synapse_or_fabric = header and header[2] != "Databricks"
    return Notebook(path, mark and ("spark" if is_synapse_or_fabric else "databricks"), cells)


def _ends_markdown(line: str, cell: Cell) -> bool:
    """Markdown is saved as comments. Code after it has lost the mark between their cells."""
    is_markdown = bool(cell.lines) and cell.lines[0].startswith("%md")
    return is_markdown and bool(line.strip()) and not line.lstrip().startswith(tuple(_LANGUAGES))


def without_indent(lines: list[Text]) -> list[Text]:
    """As IPython, it takes the first statement's indent from each line that has it."""
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    indent = first[: len(first) - len(first.lstrip())]
    return [line.part(len(indent)) if line.startswith(indent) else line for line in lines] if indent else lines


def _code_of(line: Text) -> Text:
    start = prefix.end() if (prefix := _MAGIC_PREFIX.match(line)) else 0
    return line.part(start, len(line.removesuffix("\r"))) if start or line.endswith("\r") else line


def _split_at_magic(cell: Cell) -> list[Cell]:
    """A cell's magic may follow Glue's line magics, or `%%time`."""
    for at, line in enumerate(cell.lines if cell.language != "md" else ()):
        if _CELL_MAGIC.fullmatch(line) and not _WRAPPING_MAGIC.match(line):
            head = replace(cell, lines=cell.lines[:at])
            return [head, replace(cell, lines=cell.lines[at:], skipped=at)]
        if line.strip() and not line.startswith(("%", "#")):
            break
    return [cell]


def _needs_databricks(cell: Cell) -> bool:
    """Whether the cell opens with a magic that IPython could not run. Tools often drop a notebook's own metadata."""
    first, _, body = "\n".join(cell.lines).strip().partition("\n")
    magic = _PLATFORM_MAGIC.fullmatch(first.strip())
    if magic is None or cell.language == "md" or magic[1] == "R":  # `%R` is rpy2's.
        return False
    name = magic[1].lower()
    if name == "sql" and body:  # To ipython-sql, the lines after `%sql` are Python again.
        return not _is_python(body) or (not magic[2] and is_sql(body))
    return name in _UNKNOWN_TO_IPYTHON or (name == "run" and not magic[2] and bool(body))


def _is_python(code: str) -> bool:
    return not parsed(re.sub(r"(?m)^([ \t]*)(?:\w+\s*=\s*)?[%!].*", r"\1pass", code))[1]


def _is_pyspark(lines: list[Text]) -> bool:
    """sparkmagic's `%%spark` runs in its session's language. In Synapse and Fabric it is always Scala."""
    return _is_python("\n".join(lines)) and not any(line.startswith("import org.") for line in lines)


def _with_magic(cell: Cell, platform: str | None) -> Cell:
    """The magic's own line is blanked, but for the code that may follow it there."""
    at = next(at for at, line in enumerate(cell.lines) if line.strip())
    first = cell.lines[at].stripped()
    magic = _CELL_MAGIC.fullmatch(first)
    if magic is None and (platform or _needs_databricks(cell)):
        magic = _PLATFORM_MAGIC.fullmatch(first)
    if magic is None or cell.language == "md":
        return cell
    name, rest = magic[1].lower(), first.group(magic, 2)
    name = "python" if name == "py" else name
    if name == "pip":  # The lines after it are Python.
        cell.language = "python"
        return cell
    if name == "spark" and (stated := _SPARKMAGIC_LANGUAGE.search(rest)):
        name = stated[1].lower()
    elif name == "spark" and first.startswith("%%") and platform is None and _is_pyspark(cell.lines[at + 1 :]):
        name = "pyspark"
    if name == "sql":
        is_code = platform == "databricks" or not first.startswith("%%") or is_sql(f"{rest}\n")
    else:
        is_code = name in _CODE_MAY_FOLLOW and not rest.startswith("-")
    cell.language, cell.arguments = name, None if is_code else rest
    cell.lines[at] = rest if is_code else cell.lines[at] if name == "run" and rest else first.part(0, 0)
    return cell
