"""Maps each kind of step to the SDK's components. Each mapper returns the stream of the step's rows."""

from functools import partial

from lineage_pipeline.formats.etl.kettle import code, databases, fields, files
from lineage_pipeline.formats.etl.kettle.environment import Environment
from lineage_pipeline.formats.etl.kettle.fields import Mapper, adds_constants, computes, keeps_rows_by, splits
from lineage_pipeline.formats.etl.kettle.settings import is_on, rows, setting, values
from lineage_pipeline.formats.etl.kettle.step import ERROR_TARGET, FROM_STEP, TO_STEP, Step, Transformation, constants
from lineage_pipeline.sdk.dataflow import Action, DataFlow, Filter, Opaque, Read, Union
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.files.paths import file_name
from lineage_pipeline.sdk.text import Text

_DEEPEST_CALL = 5
_ABOUT_THE_ERROR = ("nr_valuename", "descriptions_valuename", "fields_valuename", "codes_valuename")


def record_transformation(environment: Environment) -> None:
    flow = DataFlow(environment.recorder)
    _add_steps(Transformation(environment, flow))
    flow.record()


def _add_steps(transformation: Transformation) -> None:
    """A step whose hops are all disabled is not run."""
    linked = set(values(transformation.environment.root, "order/hop/from", "order/hop/to"))
    active = {name for target, origins in transformation.origins.items() for name in (target, *origins)}
    for name, element in transformation.steps.items():
        if name in active or name not in linked:
            step = Step(element, transformation)
            step.add(Union(step.place, [_MAPPERS.get(step.kind, _unknown)(step)], name=transformation.stream(name)))
            if error := transformation.error_handling.get(name):
                about = constants(values(error, *_ABOUT_THE_ERROR))
                rejects = transformation.stream(name, setting(error, *ERROR_TARGET))
                step.add(Union(step.place, [step.extend(step.input, about)], name=rejects))


def _unknown(step: Step) -> str:
    return step.add(Opaque(step.place, [step.input], step.kind))


def _given(step: Step) -> dict[str, Text]:
    """The variables that a step sets for the file that it runs. One that a field sets is only known at run time."""
    given = {}
    for row in rows(
        step.element, "mappings/parameters/variablemapping", "parameters/variablemapping", "parameters/variable_mapping"
    ):
        name, field = setting(row, "variable"), setting(row, "field")
        given[str(name)] = step.recorder.hole(name, field.place) if field else setting(row, "input")
    return {name: value for name, value in given.items() if value}


def _executor(suffix: str, step: Step) -> str:
    """The rows that the file which it runs hands back are not followed."""
    step.add(Action(step.place, partial(step.environment.run_child, step.element, suffix, _given(step))))
    takes_rows = step.get("result_rows_target_step", "result_rows_target_transform", "output_rows_source_step")
    return _unknown(step) if takes_rows else step.add(Read(step.place, None))


def _sub_transformation(step: Step) -> str:
    """Its steps become part of the caller's flow. Fields are renamed on the way in and on the way out."""
    caller, path = step.transformation, step.environment.child_path(step.element, ".ktr")
    inputs, outputs = (step.element.find_all(f"mappings/{side}/mapping") for side in ("input", "output"))
    is_endless = path in caller.callers or len(caller.callers) == _DEEPEST_CALL
    if environment := None if is_endless else step.environment.included(path, _given(step)):
        inner = Transformation(environment, caller.flow, f"{caller.prefix}{step.name}/", (*caller.callers, path))
        apart = {setting(row, *FROM_STEP) for row in inputs}
        main = inner.given[""] = step.merged(origin for origin in step.origins if origin not in apart)
        for row in inputs:
            inner.given[setting(row, *TO_STEP)] = step.rename(
                step.stream(setting(row, *FROM_STEP)) or main, _renames(row)
            )
        _add_steps(inner)
        ends = [name for name, element in inner.steps.items() if setting(element, "type") == "MappingOutput"]
        restored = [(new, old) for row in inputs if is_on(row, "rename_on_output") for old, new in _renames(row)]
        results = {"": step.rename(inner.stream(ends[0]), restored) if ends else ""}
        for row in outputs if ends else ():
            result = step.rename(inner.stream(setting(row, *FROM_STEP) or ends[0]), restored)
            results[setting(row, *TO_STEP)] = step.rename(result, _renames(row))
    else:
        unknown = step.add(Opaque(step.place, [step.input], f"{step.kind}, which runs {file_name(path)},"))
        results = dict.fromkeys(["", *(setting(row, *TO_STEP) for row in outputs)], unknown)
    for target in filter(None, results):
        step.add(Union(step.place, [results[target]], name=caller.stream(step.name, target)))
    return results[""]


def _renames(mapping: Element) -> list[tuple[Text, Text]]:
    """`parent` is the old name and `child` the new one, in both directions."""
    return [(setting(row, "parent"), setting(row, "child", "parent")) for row in mapping.children("connector")]


def _given_rows(step: Step) -> str:
    """Read by itself, a sub-transformation has no caller to give it rows."""
    given = step.transformation.given
    return given.get(step.name) or given.get("") or _unknown(step)


def _all(kinds: str, mapper: Mapper) -> dict[str, Mapper]:
    return dict.fromkeys(kinds.split(), mapper)


_FIELD = "fields/field"
_MAPPERS: dict[str, Mapper] = {
    "TableInput": databases.table_input,
    "TableOutput": databases.table_output,
    "DBJoin": databases.database_join,
    "DBProc": databases.call_procedure,
    "DBLookup": databases.database_lookup,
    "FuzzyMatch": databases.fuzzy_match,
    "StreamLookup": databases.stream_lookup,
    **_all("ExecSQL ExecSql", databases.execute_sql),
    **_all("PGBulkLoader MySQLBulkLoader OraBulkLoader", databases.bulk_load),
    **_all("InsertUpdate Update Delete SynchronizeAfterMerge", databases.change_by_keys),
    **_all("DimensionLookup CombinationLookup", databases.dimension),
    **_all("CsvInput CSVInput TextFileInput TextFileInput2 OldTextFileInput FixedInput", files.file_input),
    **_all("ExcelInput JsonInput getXMLData YamlInput PropertyInput", files.file_input),
    **_all("TextFileOutput TextFileOutputLegacy JsonOutput XMLOutput ExcelOutput", files.file_output),
    **_all("TypeExitExcelWriterStep TypeExitExcelWriterTransform", files.file_output),
    **_all("Dummy Abort Append SortedMerge BlockingStep BlockingTransform Delay WriteToLog", lambda step: step.input),
    **_all("BlockUntilStepsFinish BlockUntilTransformsFinish SampleRows ReservoirSampling", lambda step: step.input),
    **_all("MappingOutput RowsToResult FilesToResult SetVariable DetectEmptyStream", lambda step: step.input),
    **_all("Constant RowGenerator DataGrid SystemInfo GetVariable RandomValue", adds_constants(f"{_FIELD}/name")),
    "SetValueConstant": computes(_FIELD, ("name",)),
    "Sequence": adds_constants("valuename"),
    "Fake": adds_constants(f"{_FIELD}/name"),
    "CloneRow": adds_constants("cloneflagfield", "clonenumfield"),
    "DetectLastRow": adds_constants("resultfieldname"),
    "FieldsChangeSequence": computes("", ("resultfieldName",), f"{_FIELD}/name"),
    "AddXML": computes("", ("valueName",), f"{_FIELD}/name"),
    "Flattener": splits("field_name", f"{_FIELD}/name", drops=True),
    "GetFileNames": lambda step: step.add(Read(step.place, None)),
    "SelectValues": fields.select_values,
    "Calculator": fields.calculator,
    "ConcatFields": fields.concatenate,
    "SetValueField": fields.copy_values,
    **_all("StringOperations StringCut", computes(_FIELD, ("out_stream_name", "in_stream_name"), "in_stream_name")),
    "ReplaceString": computes(
        _FIELD, ("out_stream_name", "in_stream_name"), "in_stream_name", "replace_field_by_string"
    ),
    **_all("IfNull NullIf", computes(_FIELD, ("name",), "name")),
    "ValueMapper": computes("", ("target_field", "field_to_use"), "field_to_use"),
    "NumberRange": computes("", ("outputField",), "inputField"),
    "CheckSum": computes("", ("resultfieldName",), f"{_FIELD}/name"),
    "FieldSplitter": splits("splitfield", f"{_FIELD}/name", drops=True),
    **_all("SplitFieldToRows SplitFieldToRows3", splits("splitfield", "newfield")),
    "RegexEval": splits("matcher", "resultfieldname", f"{_FIELD}/name"),
    "Normaliser": fields.normalise,
    "Denormaliser": fields.denormalise,
    **_all("GroupBy MemoryGroupBy AnalyticQuery", fields.group_by),
    "SortRows": fields.sort,
    **_all("Unique UniqueRowsByHashSet", fields.unique),
    "FilterRows": keeps_rows_by("leftvalue", "rightvalue"),
    "Validator": lambda step: step.add(Filter(step.place, step.input, step.columns("validator_field/name"))),
    "SwitchCase": keeps_rows_by("fieldname"),
    "MergeJoin": fields.merge_join,
    "JoinRows": fields.cross_join,
    "MergeRows": fields.merge_rows,
    **_all("Formula Janino", code.formulas),
    "JavaFilter": code.java_filter,
    "ScriptValueMod": code.javascript,
    **_all("Rest HTTP HTTPPOST", lambda step: code.unknown_fields(step, step.values("result/*"))),
    **_all("Mapping SimpleMapping", _sub_transformation),
    "MappingInput": _given_rows,
    **_all("TransExecutor PipelineExecutor", partial(_executor, ".ktr")),
    **_all("JobExecutor WorkflowExecutor", partial(_executor, ".kjb")),
}
