"""Follows what Airflow's classic operators do. An unknown operator keeps its dependencies, and is a gap."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice, product

from lineage_pipeline.formats.code.python.airflow.context import params_of_task
from lineage_pipeline.formats.code.python.airflow.fields import BLOCK_TAG, filled, from_file, rendered
from lineage_pipeline.formats.code.python.airflow.submissions import (
    DataprocJobBuilder,
    naming_data_if_unseen,
    run_submitted,
    runs_container,
)
from lineage_pipeline.formats.code.python.airflow.tasks import Dag, Open, Task, resolved
from lineage_pipeline.formats.code.python.airflow.transfers import PartlyKnown, transfer_of
from lineage_pipeline.formats.code.python.connections import connection_id
from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.frames.storage import THROUGH_VALUES
from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.libraries import bigquery
from lineage_pipeline.formats.code.python.libraries.dbt_cloud import start_cloud_job
from lineage_pipeline.formats.code.python.libraries.processes import as_named
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Unknown,
    Value,
    flattened,
    frames_in,
    merged,
    options_of,
)
from lineage_pipeline.sdk.connections import dialect_of, in_schema, labelled
from lineage_pipeline.sdk.datasets.formatted_values import store_formatted_values
from lineage_pipeline.sdk.datasets.queries import Ran, SqlRunner, is_sql, names_sql_file
from lineage_pipeline.sdk.documents import dig
from lineage_pipeline.sdk.model import Connection, EdgeKind, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.plans import WriteMode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.text import Text

_IS_OPERATOR = re.compile(r"\w*(?:(?:Operator|Sensor)(?:[A-Z]\w*|\d)?|Transfer|Marker)|DbtTaskGroup")
_MOVES_NO_DATA = re.compile(
    r"Empty|Dummy|Email|Slack|Sensor|Branch|LatestOnly|Marker|Cluster|JobFlow|Teams|Discord|Telegram|CreateBucket|"
    r"CreateEmpty|Delete|^(?:GCS|S3|GoogleCloudStorage)List|^BaseOperator$"
)
_ABOUT_A_TASK = re.compile("TaskInstance|XCom|Trigger$|Error|Exception|Config|Group")
_ENGINE_WORDS = ("postgres", "postgresql", "redshift", "snowflake", "mysql", "mssql", "oracle", "trino", "clickhouse")
_MOST_MAPPED = 500


def rule(callee: Unknown, call: Call) -> Value:
    """An operator's class, or `Operator.partial(...).expand(...)`."""
    if callee.name == "DataProcJobBuilder":
        return DataprocJobBuilder(call.as_text(call.get(3, "job_type")))
    if callee.name == "execute" and callee.parent and _IS_OPERATOR.fullmatch(callee.parent.name):
        instance = call.get(None, "__self__")
        return (
            perform(callee.parent.name, call.given(**instance.attributes))
            if isinstance(instance, Instance)
            else MISSING
        )
    if (
        callee.name in ("expand", "expand_kwargs")
        and (fixed := callee.link("partial"))
        and fixed.called
        and fixed.parent
    ):
        operator, options = fixed.parent, fixed.called

        def work(_: Call) -> Value:
            given = call.given(*resolved(list(call.args)), **resolved(dict(call.kwargs)))
            runs = (options.given(**{**options.kwargs, **mapping.kwargs}) for mapping in mapped(given, callee.name))
            return [_run_instance(operator, run) for run in runs]

        return Task(
            options.as_text(options.get(None, "task_id")),
            options.given(*call.values, **options.kwargs),
            work,
        )
    if callee.called or not _makes_task(callee.name, call):
        return MISSING
    return Task(
        call.as_text(call.get(None, "task_id", "group_id") or Unknown("task")), call, partial(perform, callee.name)
    )


def _run_instance(operator: Unknown, options: Call) -> Value:
    """One instance of a mapped task. The project's own operator is made within the task, and so is a part of it."""
    own = operator.called.get(0) if operator.called else None
    made = own.call(options) if isinstance(own, Class) else None
    return made.result() if isinstance(made, Task) else perform(operator.name, options)


def _makes_task(name: str, call: Call) -> bool:
    """A class of any name does, if it gets a `task_id` while a DAG is being built."""
    if _IS_OPERATOR.fullmatch(name):
        return bool({"task_id", "group_id", "**"} & call.kwargs.keys())
    if "task_id" not in call.kwargs or not name[:1].isupper() or _ABOUT_A_TASK.search(name):
        return False
    return isinstance(call.get(None, "dag"), Dag) or bool(call.machine.state(Open).dags)


def from_subclass(instance: Instance, call: Call) -> Value:
    """An operator that the tree defines runs its own `execute`, or else that of the class it extends."""
    base = instance.of.foreign_base
    if (
        base is None
        or not _IS_OPERATOR.fullmatch(base.name)
        or "task_id" not in instance.attributes | dict(call.kwargs)
    ):
        return instance

    def work(options: Call) -> Value:
        if instance.of.member("execute", instance, call) is MISSING:
            return perform(base.name, options)
        for name, value in list(instance.attributes.items()):
            is_file = isinstance(value, Text) and names_sql_file(value)
            instance.attributes[name] = from_file(value, call) if is_file else rendered(value, call)
        for sql in flattened([options.get(None, "sql")]) if "SQL" in base.name.upper() else ():
            _run_sql(base.name, sql, options)
        return instance.method("execute", call.given(Unknown("context")))

    options = call.given(**{**call.kwargs, **instance.attributes})
    return Task(call.as_text(options.get(None, "task_id")), options, work)


def mapped(call: Call, how: str) -> list[Call]:
    """One call for each instance of a mapped task."""
    if how == "expand_kwargs":
        return [
            call.given(**keywords) if isinstance(keywords, dict) else call.given()
            for keywords in call.machine.some_elements(call.get(0), call)
        ]
    choices = product(*(call.machine.some_elements(kwarg, call) for kwarg in call.kwargs.values()))
    instances = [call.given(**dict(zip(call.kwargs, values, strict=True))) for values in islice(choices, _MOST_MAPPED)]
    if next(choices, None) is not None:
        call.recorder.report(
            call.place, GapCode.EVALUATION_LIMIT, f"only {_MOST_MAPPED} instances of this task are read"
        )
    return instances


def perform(operator: str, options: Call) -> Value:
    recorder, get = options.recorder, partial(options.get, None)
    if _run_in_bigquery(operator, options):
        return Unknown("xcom")
    if transfer := transfer_of(operator, options):
        if isinstance(transfer, PartlyKnown):
            reason = f"what {operator} {'writes' if transfer.source else 'reads'} is not known"
            recorder.report(options.place, GapCode.OPERATION_UNSUPPORTED, reason)
        return options.machine.each_way(_all_rendered(options), partial(transfer.make, Unknown(operator)))
    if (function := get("python_callable")) is not None:
        return _run_python(function, options)
    statements = [
        argument
        for key, value in options.kwargs.items()
        for argument in flattened([value])
        if _is_sql_argument(key, argument)
    ]
    results = [_run_sql(operator, statement, options) for statement in statements]
    if runs_container(operator, options):
        run_submitted(operator, options)
    elif (command := get("bash_command", "command")) is not None:
        options.machine.each_way(options.given(command), lambda way: run_command(way.get(0), options))
    elif operator.startswith("DbtCloudRunJob"):
        for job in options_of(rendered(get("job_id", "job_name"), options)):
            start_cloud_job(job, options)
    elif operator.startswith("Dbt") and "Cloud" not in operator:
        verb = next(
            (command for command in ("seed", "snapshot", "test", "build") if command in operator.lower()), "run"
        )
        selected = flattened([get("select", "models")])
        recorder.run_command(
            options.place,
            [options.as_text(word) for word in ("dbt", verb, *(["-s", *selected] if selected else []))],
        )
    elif (dag := options.text(None, "trigger_dag_id")) is not None:
        recorder.relate(options.place, EdgeKind.EXECUTES, f"airflow:{dag}", f"no scanned file defines the DAG {dag}")
    elif (dag := options.text(None, "external_dag_id")) is not None:
        for task in flattened([get("external_task_id", "external_task_ids")]) or [None]:
            name = f"{dag}.{task}" if isinstance(task, Text) else dag
            recorder.relate(options.place, EdgeKind.DEPENDS_ON, f"airflow:{name}", f"no scanned file defines {name}")
    elif isinstance(inner := get("subdag"), Dag):
        recorder.relate(options.place, EdgeKind.EXECUTES, f"airflow:{inner.name}")
    elif isinstance(table := get("table"), Text) and "Check" in operator:
        _check_table(table, Connection(dialect_of(operator)), options)
    elif not statements and not run_submitted(operator, options) and not _MOVES_NO_DATA.search(operator):
        recorder.report(options.place, GapCode.OPERATION_UNSUPPORTED, f"what {operator} reads and writes is not known")
    rows = results[-1] if results and get("do_xcom_push") is not False else None
    return Unknown("xcom", frames=(rows,), is_exact=True) if rows else Unknown("xcom")


def _check_table(table: Text, connection: Connection, options: Call) -> None:
    """What a check says about the table's columns is SQL, and gives references."""
    get = partial(options.get, None)
    frame = options.transfers.read(options.transfers.table(rendered(table, options), connection=connection))
    checks = as_dict(get("checks")).values()
    expressions = [
        *as_dict(get("column_mapping")),
        *as_dict(get("metrics_thresholds")),
        *(dig(check, key) for check in checks for key in ("check_statement", "partition_clause")),
        get("partition_clause"),
        get("date_filter_column"),
    ]
    for code in (code for code in expressions if isinstance(code, Text)):
        SqlRunner(options.recorder, options.place, connection).mention_columns(frame, rendered(code, options))


def _all_rendered(options: Call) -> Call:
    return options.given(**{key: rendered(value, options) for key, value in options.kwargs.items()})


def _run_in_bigquery(operator: str, options: Call) -> bool:
    """Whether it is one of those that spell out a job or a table."""
    if re.match("(?:GCS|GoogleCloudStorage)ToBigQuery", operator):
        options.machine.each_way(
            _all_rendered(options), lambda way: bigquery.load(way, way.get(None, "source_objects"))
        )
    elif re.match("BigQuery(?:Create(?:Empty|External)?|Upsert)Table", operator):
        bigquery.create_table(_all_rendered(options))
    elif "BigQuery" in operator and (configuration := options.get(None, "configuration")) is not None:
        bigquery.run_job(rendered(configuration, options), options, rendered(options.get(None, "project_id"), options))
    else:
        return False
    return True


def run_command(command: Value, options: Call) -> None:
    """A script's path is a template, which is read in the task. One that only takes an environment is run."""
    recorder, environment = (
        options.recorder,
        as_named(rendered(options.get(None, "env", "environment"), options), options),
    )
    if isinstance(command, list):
        words = [options.as_text(rendered(word, options)) for word in command]
        return recorder.run_command(options.place, words, environment, must_be_known=True)
    command = options.as_text(command, "command")
    if command.endswith((".sh", ".bash")) and " " not in command:
        script = from_file(command, options)
        if "{{" in script and script.whole_file and not recorder.muted:
            recorder.builder.absorb(script.whole_file)
        command = script if "{{" in script or not environment else command
    command = command.substituted((*tag.span(), "") for tag in BLOCK_TAG.finditer(command))
    folder = rendered(options.get(None, "cwd"), options)
    folder = folder if isinstance(folder, Text) and not folder.startswith(("/", "zqhole")) else None
    command = filled(command, options)
    with naming_data_if_unseen(Parameters([command]), options):
        return recorder.run_shell(command, environment, folder, must_be_known=True)


def _is_sql_argument(key: str, value: Value) -> bool:
    is_text = any(
        isinstance(option, Text) and (is_sql(option) or names_sql_file(option)) for option in options_of(value)
    )
    return key in ("sql", "hql", "bql") or (is_text and re.search("sql|query|statement", key) is not None)


def _connection(operator: str, options: Call) -> Connection:
    """Athena's database is a schema, and Databricks' catalog a database."""
    dialect = dialect_of(operator) or _engine_in_id(options.get(None, "conn_id"))

    def stated(*names: str) -> Text | None:
        value = rendered(options.get(None, *names) or dig(options.get(None, "hook_params"), names[0]), options)
        return value if isinstance(value, Text) and not options.recorder.holes.occurs_in(value) else None

    if dialect == "athena":
        return in_schema(Connection(dialect), stated("database"))
    connection = Connection(dialect, database=stated("database", "catalog"))
    connection = labelled(connection, rendered(connection_id(options), options))
    return in_schema(connection, stated("schema")) if dialect in ("snowflake", "databricks", "hive") else connection


def _engine_in_id(connection: Value) -> str | None:
    """`snowflake_default` says which engine it leads to, and `archive` does not mean Hive."""
    words = re.findall("[a-z]+", connection.lower()) if isinstance(connection, Text) else []
    engines = {dialect_of(word) for word in words if word in _ENGINE_WORDS}
    return engines.pop() if len(engines) == 1 else None


def _run_sql(operator: str, statement: Value, options: Call) -> Frame | None:
    """Gives the rows that the task pushes to those after it."""
    connection = _connection(operator, options)
    queries = SqlRunner(options.recorder, options.place, connection)
    destination = options.get(None, "destination_dataset_table")
    results = []
    for text in map(options.as_text, options_of(statement)):
        ran = queries.run_text_or_file(text, keeps_rows=destination is not None, fills=_client_variables(options))
        _store_values_of_tasks(text, ran, options)
        if (rows := ran.rows) and destination is not None:
            target = options.transfers.table(options.as_text(rendered(destination, options)), connection=connection)
            options.transfers.write(target, rows, WriteMode.INSERT)
        elif rows:
            results.append(rows)
    return options.relational.either(results) if results[1:] else next(iter(results), None)


def _client_variables(options: Call) -> dict[str, Text]:
    """What Hive's and Spark's operators give their client for `${name}`: a mapping, or `a=1,b=2`."""
    given = rendered(options.get(None, "hiveconfs", "conf", "variables"), options)
    if isinstance(given, Text):
        given = {pair[1]: given.group(pair, 2) for pair in re.finditer(r"([\w.]+)=([^,]*)", given)}
    return {str(name): value for name, value in as_dict(given).items() if isinstance(value, Text)}


def _store_values_of_tasks(statement: Text, ran: Ran, options: Call) -> None:
    """What other tasks have fetched can reach a statement by `xcom_pull` in its text, or as its `parameters`."""
    if ran.writes and "xcom_pull" in statement:
        tasks = options.machine.state(Open).tasks.values()
        pulls = ((rf"""xcom_pull\([^)]*['"]{re.escape(task.name)}['"]""", task) for task in tasks)
        pulled = {pattern: frames_in([task.result()]) for pattern, task in pulls if re.search(pattern, statement)}
        store_formatted_values(options.transfers, statement, ran, pulled)
    if frames := frames_in([options.get(None, "parameters")]):
        for target, write in ran.writes:
            options.transfers.pour(target, frames, "" if write.mode is WriteMode.DELETE else THROUGH_VALUES)


def _run_python(function: Value, options: Call) -> Value:
    named = rendered(options.get(None, "op_kwargs"), options)
    named = {str(key): value for key, value in named.items()} if isinstance(named, dict) else {}
    if not any(
        isinstance(option, Function) or hasattr(option, "callee") or hasattr(option, "function")
        for option in options_of(function)
    ):
        options.recorder.report(
            options.place, GapCode.JOB_NOT_FOUND, "the function that this task calls is not among the files"
        )
    context = {"params": params_of_task(options), "**": None}
    if isinstance(templates := options.get(None, "templates_dict"), dict):
        context["templates_dict"] = rendered(templates, options) | {
            key: from_file(template, options)
            for key, template in templates.items()
            if isinstance(template, Text) and names_sql_file(template) and options.get(None, "templates_exts")
        }
    given = options.given(*flattened([rendered(options.get(None, "op_args"), options)]), **context | named)
    return merged(
        [options.machine.invoke(getattr(option, "function", option), given) for option in options_of(function)], options
    )
