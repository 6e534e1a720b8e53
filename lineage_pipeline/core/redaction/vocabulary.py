"""Masks the strings in a quoted line of code, except for the words that the lineage itself uses.

`cur.execute("insert into users values (%s)", ("ada",))` keeps its SQL, and shows `"***"` for `"ada"`. So data is hidden
even if neither its name nor its shape looks sensitive.
"""

import re
from collections.abc import Container, Iterator

from lineage_pipeline.core.redaction.languages import CARRIED, COMMENT
from lineage_pipeline.core.redaction.secret import MASK

_WORD = re.compile(r"[^\W_]+")
# An escape, or words that are glued together, as in an address or a password.
_RUN = re.compile(r"(?P<escape>\\[nrt]|&#?\w{1,5};)|\w+(?:(?!&#?\w{1,5};)[-.@+!#^~$&*%]+\w+|(?<=\d):\d\w*)*")
_MASKS_IN_A_ROW = re.compile(r"\*\*\*(?:[ /:]*\*\*\*)+")
# The words of shells, clients and libraries that say what a line does.
_COMMON_WORDS = """
    if then else elif fi for while do done in case esac and or not true false null none set export echo cat cd cp mv
    sudo env exec eval bash sh source python python3 java run call use with from to into as on eof sql sed awk grep
    psql mysql sqlplus sqlcmd sqlldr bcp isql vsql db2 bteq bq gsutil gcloud aws az s3 gs hdfs dfs hadoop hive
    beeline sqoop spark submit dbt snowsql duckdb sqlite sqlite3 clickhouse client ssh scp rsync docker kubectl curl
    wget gzip gunzip zcat unzip tar pg dump restore import load extract query sync build test storage put get jdbc
    odbc postgres postgresql mssql sqlserver oracle snowflake bigquery redshift kafka http https file localhost csv
    tsv json parquet orc avro delta iceberg xml text excel gz zip utf format header schema table dbtable url path
    append overwrite replace ignore error fail truncate left right inner outer full cross r w a rb wb dd job proc
    shr old new mod catlg keep delete pass cdata context
    usr bin local opt tmp home until
"""
_COMMON = frozenset(_COMMON_WORDS.split())


def word_parts(text: str) -> Iterator[str]:
    """In lower case, and cut at underscores, since code puts names together from such pieces."""
    return map(str.lower, dict.fromkeys(_WORD.findall(text)))


def with_known_words(line: str, outline: str, vocabulary: Container[str]) -> str:
    """`outline` says which of the line's characters are carried text, and which are a comment."""

    def shown(run: re.Match[str]) -> str:
        if run["escape"] or CARRIED not in outline[run.start() : run.end()]:
            return run[0]
        carried = (word[0].lower() for word in _WORD.finditer(line, *run.span()) if outline[word.start()] == CARRIED)
        return run[0] if all(word in vocabulary or word in _COMMON or _is_digit(word) for word in carried) else MASK

    if COMMENT in outline:
        line = "".join(" " if mark == COMMENT else character for character, mark in zip(line, outline, strict=True))
    return _MASKS_IN_A_ROW.sub(MASK, _RUN.sub(shown, line))


def _is_digit(word: str) -> bool:
    return len(word) == 1 and word.isdigit()
