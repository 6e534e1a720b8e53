"""Declares the languages of mainframes and of Pick systems. Their files often have no suffix."""

from lineage_pipeline.sdk.manifest import ContentTest, Format

_JCL_AND_COBOL = ("lineage_pipeline.formats.mainframe.jcl", "lineage_pipeline.formats.mainframe.cobol")
_PICK_PROGRAM = (
    r"(?i)^[ \t]*(?:OPEN(?:SEQ)?\s.{1,200}\sTO\s+[\w.$]+|(?:MAT)?READ[VU]?\s+[\w.]+\s+FROM\s+[\w.]+\s*,.{1,200})"
    r"\s(?:ELSE|THEN)\b|(?-i:\A(?=(?s:.*?)^[ \t]*(?:SUBROUTINE|PROGRAM) )(?s:.*?)(?:@[AFV]M\b|^[ \t]*CRT |\w<\d+[,>]))"
)

FORMATS = (
    Format(
        name="pick",
        read="lineage_pipeline.formats.mainframe.pick:read",
        precision=1.0,
        content=ContentTest(_PICK_PROGRAM, suffixes=(".bas",), unknown_names=True),
    ),
    Format(
        name="jcl",
        read="lineage_pipeline.formats.mainframe.jcl:read",
        precision=1.0,
        suffixes=(".jcl",),
        content=ContentTest(
            r"\A(?://\*.*\n)*//[\w#$@<>&.]*\s+(?:JOB|PROC|EXEC|DD|SET)\b", refines=("sql",), unknown_names=True
        ),
        packages=_JCL_AND_COBOL,
    ),
    Format(
        name="cobol",
        read="lineage_pipeline.formats.mainframe.cobol:read",
        precision=0.95,
        suffixes=(".cbl", ".cob", ".cobol", ".sqb", ".pco", ".cpy", ".cpb"),
        content=ContentTest(
            r"(?i)^.{0,6}\s*(?:ID(?:ENTIFICATION)?\s+DIVISION\s*\.|(?:0[1-5]|10)\s+[\w-]+\s+PIC\s+[SX9])",
            unknown_names=True,
        ),
    ),
    Format(
        name="cics",
        read="lineage_pipeline.formats.mainframe.jcl.definitions:read",
        suffixes=(".csd",),
        packages=_JCL_AND_COBOL,
    ),
)
