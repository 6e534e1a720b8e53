"""Reads the multidimensional databases of Analysis Services. Cubes and dimensions become datasets."""

import msgspec

from lineage_pipeline.formats.bi.build_output import is_build_output
from lineage_pipeline.formats.bi.mdx.schema import cube_key
from lineage_pipeline.formats.bi.powerbi.scripts import read_scripted_model
from lineage_pipeline.formats.bi.powerbi.xml_models import is_tabular, model_from_xml
from lineage_pipeline.formats.bi.ssas.bindings import Bindings
from lineage_pipeline.formats.bi.ssas.code_reader import SsasReader
from lineage_pipeline.formats.bi.ssas.cubes import Cube
from lineage_pipeline.formats.bi.ssas.database import Database, document
from lineage_pipeline.formats.bi.ssas.dimensions import Dimension
from lineage_pipeline.formats.bi.ssas.elements import name_of
from lineage_pipeline.formats.bi.ssas.views import connection_of
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.semantic import SemanticModel, lower
from lineage_pipeline.sdk.sql.dialects import SSAS

_KINDS = ("DataSourceView", "Dimension", "Cube", "MiningStructure")


def read(text: str, context: Context) -> None:
    if is_build_output(context.path, context.tree):
        context.skip("a build's copy of the project")
        return
    root = document(text, context.path)
    context.recorder.is_editable = False
    if context.suffix in (".xmla", ".asdatabase"):
        _read_script(root, context)
    elif root.name in _KINDS and context.suffix != ".partitions":
        _read_object(root, Database(context.tree), context)
    else:
        context.skip("settings of an Analysis Services project, which are read with its cubes and dimensions")


def _read_script(root: Element, context: Context) -> None:
    in_commands = [element for definition in root.descendants("ObjectDefinition") for element in definition.elements]
    defined = [root] if root.name == "Database" else [element for element in in_commands if element.name != "Trace"]
    if not defined:
        context.skip("an XMLA command that defines no data")
    for element in defined:
        if element.name != "Database":
            context.gap(f"a script of one `{element.name}` is read only for its queries", name_of(element))
            for query in element.descendants("QueryDefinition"):
                context.run_sql(query.text.stripped(), connection_of(None))
            continue
        if is_tabular(element):
            read_scripted_model(name_of(element), model_from_xml(element), context)
            continue
        database = Database(context.tree, element)
        for kind in _KINDS:
            for part in element.find_all(f"{kind}s/{kind}"):
                _read_object(part, database, context)


def _read_object(element: Element, database: Database, context: Context) -> None:
    if element.name == "Cube":
        _read_cube(Cube(element, database), database, context)
    elif element.name == "Dimension":
        dimension = Dimension(element, database)
        model = SemanticModel(
            SSAS, database.name, [dimension.table], usages=list(dimension.usages()), server=database.server
        )
        lower(context.recorder, model, SsasReader(dimension.schema))
    elif element.name == "DataSourceView":
        Bindings(database, element.text_at("ID") or name_of(element), context.recorder).mention_all()
    else:
        context.gap("a mining structure is not read", name_of(element))


def _read_cube(cube: Cube, database: Database, context: Context) -> None:
    for path, error in database.damaged_settings():
        context.recorder.report_damaged(path, error)
    for dimension_id in cube.missing:
        context.gap(f"the dimension {dimension_id} is not among the files", dimension_id, GapCode.REFERENCE_NOT_FOUND)
    for statement in cube.script.unread:
        context.gap("this statement of the MDX script is not read", statement.stripped())
    dimensions = {dimension.name: dimension.table for dimension in cube.dimensions.values()}
    model = SemanticModel(
        SSAS, database.name, [cube.table, *dimensions.values()], usages=list(cube.usages()), server=database.server
    )
    lower(context.recorder, model, SsasReader(cube.schema), mentions=cube.mentions, tables=[cube.name])
    for shown in (cube.element, *cube.element.find_all("Perspectives/Perspective")):
        context.declare(cube_key(name_of(shown)), msgspec.to_builtins(cube.schema))
