"""Maps each kind of instance to the SDK's components. Each mapper returns the stream of the instance's rows."""

from collections import defaultdict
from collections.abc import Callable

from lineage_pipeline.formats.etl.informatica import lookups, sources, targets
from lineage_pipeline.formats.etl.informatica.mapping import Mapping
from lineage_pipeline.formats.etl.informatica.session import Session
from lineage_pipeline.formats.etl.informatica.step import Step, stream_of
from lineage_pipeline.sdk.dataflow import Aggregate, DataFlow, Derive, Filter, Join, Opaque, Sort, Union
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.expressions import WINDOW
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import GapCode, Role
from lineage_pipeline.sdk.text import Text


def record_mapping(mapping: Mapping, session: Session) -> None:
    recorder = session.parameters.recorder
    for connector in mapping.broken_links:
        recorder.report(
            connector.place, GapCode.REFERENCE_NOT_FOUND, "a link names an instance or a port that is missing"
        )
    flow = DataFlow(recorder)
    for instance in mapping.instances.values():
        step = Step(instance, mapping, session, flow)
        is_defined = instance.definition is not None and instance.definition.name != "SHORTCUT"
        if is_defined or instance.kind in ("Source Definition", "Target Definition"):
            rows = _MAPPERS.get(instance.kind, _unknown)(step)
        else:
            rows = _unknown(step, f"{instance.name}, whose definition is not among the files,")
        flow.add(Union(step.place, [rows], name=stream_of(instance)))
    flow.record()


def _unknown(step: Step, label: str = "") -> str:
    return step.add(Opaque(step.place, [step.input], label or f"{step.instance.name} ({step.instance.kind})"))


def _handed_on(step: Step, rows: str) -> str:
    """The input as it is. Only an output that nothing feeds needs a column of its own."""
    unfed = [port for port in step.used_outputs() if port.get("NAME").lower() not in step.instance.links]
    return step.add(Derive(step.place, rows, step.values_of(unfed), keeps_input=True)) if unfed else rows


def _passes(step: Step) -> str:
    return _handed_on(step, step.input)


def _keeps_rows_by(setting: str) -> Callable[[Step], str]:
    def mapper(step: Step) -> str:
        return _handed_on(step, step.add(Filter(step.place, step.input, [step.expression(step.setting(setting))])))

    return mapper


def _marked(step: Step, attribute: str, mark: str) -> list[Formula]:
    return step.values_of(port for port in step.instance.ports.values() if port.get(attribute) == mark)


def _computed_outputs(step: Step) -> list[Formula]:
    """A port that nothing takes is computed too, since it still breaks when a column that it names is changed."""
    variables = step.instance.ports_of_type("LOCAL VARIABLE")
    codes = {port.get("NAME").lower(): step.expanded(port.attribute("EXPRESSION")) for port in variables}
    step.formulas.read_variables(codes, step.values)
    return [
        step.value(port)
        if "INPUT" in port.get("PORTTYPE")
        else step.expression(port.attribute("EXPRESSION"), port.attribute("NAME"))
        for port in step.instance.ports_of_type("OUTPUT")
    ]


def _expression(step: Step) -> str:
    return step.add(Derive(step.place, step.input, _computed_outputs(step)))


def _aggregator(step: Step) -> str:
    rows, outputs = step.input, _computed_outputs(step)
    step.values |= {output.name.lower(): output for output in outputs}  # An output may be a key.
    return step.add(Aggregate(step.place, rows, _marked(step, "EXPRESSIONTYPE", "GROUPBY"), outputs))


def _rank(step: Step) -> str:
    """It keeps the first rows of each group, and numbers them."""
    rows, outputs = step.input, _computed_outputs(step)
    step.values |= {output.name.lower(): output for output in outputs}
    keys = [*_marked(step, "EXPRESSIONTYPE", "RANKPORT"), *_marked(step, "EXPRESSIONTYPE", "GROUPBY")]
    rank = computed(Text("RANKINDEX", step.place), (WINDOW, keys))
    outputs = [rank.named(output.name) if output.name.upper() == "RANKINDEX" else output for output in outputs]
    return step.add(Derive(step.place, step.add(Filter(step.place, rows, keys)), outputs))


def _sorter(step: Step) -> str:
    return _handed_on(step, step.add(Sort(step.place, step.input, _marked(step, "ISSORTKEY", "YES"))))


def _joiner(step: Step) -> str:
    return _handed_on(step, step.add(Join(step.place, [step.input], [step.expression(step.setting("Join Condition"))])))


def _router(step: Step) -> str:
    """The default group has the rows that meet no other group's condition."""
    rows, groups = step.input, step.definition.children("GROUP")
    conditions = {group.get("NAME"): step.expression(group.attribute("EXPRESSION")) for group in groups}
    defaults = [group.get("NAME") for group in groups if "DEFAULT" in group.get("TYPE")]
    for group, ports in _by_group(step.used_outputs()).items():
        tests = conditions.values() if group in defaults else [conditions.get(group, Formula())]
        columns = [step.expression(port.attribute("REF_FIELD"), port.attribute("NAME")) for port in ports]
        kept = step.add(Filter(step.place, rows, list(tests)))
        step.add(Derive(step.place, kept, columns, name=stream_of(step.instance, ports[0].get("NAME"))))
    return rows


def _union(step: Step) -> str:
    """An input port feeds the output that is stated for it, or else the one at its position."""
    instance, branches = step.instance, []
    stated = {one.get("INPUTFIELD"): one.get("OUTPUTFIELD") for one in step.definition.children("FIELDDEPENDENCY")}
    outputs = instance.ports_of_type("OUTPUT")
    for ports in _by_group(instance.ports_of_type("INPUT")).values():
        links = [
            (link, instance.ports.get(stated.get(port.get("NAME"), "").lower(), output).attribute("NAME"))
            for port, output in zip(ports, outputs, strict=False)
            if (link := instance.links.get(port.get("NAME").lower()))
        ]
        fed = {name for _, name in links}
        nulls = [Formula(name=port.attribute("NAME")) for port in outputs if port.get("NAME") not in fed]
        if links:
            branches.append(step.add(Derive(step.place, step.gathered(links), nulls, keeps_input=True)))
    return step.add(Union(step.place, branches))


def _by_group(ports: list[Element]) -> dict[str, list[Element]]:
    groups = defaultdict(list)
    for port in ports:
        groups[port.get("GROUP")].append(port)
    return groups


def _normalizer(step: Step) -> str:
    """Each occurrence of a field becomes a row. Generated keys and indexes come from no column."""
    rows, occurrences, columns = step.input, defaultdict(list), []
    for port in step.instance.ports_of_type("INPUT"):
        occurrences[port.get("REF_SOURCE_FIELD", port.get("NAME"))].append(step.value(port))
    for port in step.used_outputs():
        name, is_generated = port.attribute("NAME"), "GENERATED" in port.get("PORTTYPE")
        values = [] if is_generated else occurrences[port.get("REF_SOURCE_FIELD", name)]
        columns.append(computed(name, (Role.IDENTITY, values), name=name))
    return step.add(Derive(step.place, rows, columns))


def _sequence(step: Step) -> str:
    return step.add(Derive(step.place, "", step.values_of(step.used_outputs())))


def _stored_procedure(step: Step) -> str:
    """Its own reads and writes count. What it gives back to the mapping is not followed."""
    connection = step.connection("$Target")
    if call := step.setting("Call Text") or step.setting("Stored Procedure Name"):
        if connection.dialect == "tsql":
            step.run(call.substituted([(0, 0, "EXEC ")]), connection)
        else:
            step.run(
                call.substituted([(0, 0, "CALL "), (len(call), len(call), "" if "(" in call else "()")]), connection
            )
    return _unknown(step) if step.instance.links or step.instance.connected else ""


_MAPPERS: dict[str, Callable[[Step], str]] = {
    "Source Definition": sources.source,
    "Source Qualifier": sources.source_qualifier,
    "Application Source Qualifier": _passes,
    "App Multi-Group Source Qualifier": _passes,
    "XML Source Qualifier": _passes,
    "Target Definition": targets.target,
    "Lookup Procedure": lookups.lookup,
    "Expression": _expression,
    "Aggregator": _aggregator,
    "Rank": _rank,
    "Filter": _keeps_rows_by("Filter Condition"),
    "Update Strategy": _keeps_rows_by("Update Strategy Expression"),
    "Transaction Control": _passes,
    "Sorter": _sorter,
    "Joiner": _joiner,
    "Router": _router,
    "Union Transformation": _union,
    "Normalizer": _normalizer,
    "Sequence": _sequence,
    "Stored Procedure": _stored_procedure,
    "Input Transformation": _passes,
    "Output Transformation": _passes,
}
