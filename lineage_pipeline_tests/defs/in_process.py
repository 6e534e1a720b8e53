"""Runs Dagster's jobs, sensors and schedule in this process, as its daemon would."""

import dagster as dg

from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.partitions import PARTITIONS_NAME
from lineage_pipeline.defs.wiring import build_definitions


class Run:
    """`shown` is the metadata of each asset that it materialised."""

    def __init__(self, result, instance):
        self.result, self.success = result, result.success
        self.tags = instance.get_run_by_id(result.run_id).tags
        self.log = [entry.user_message for entry in instance.all_logs(result.run_id) if not entry.is_dagster_event]
        self.shown = {
            event.asset_key.to_user_string(): values(event.materialization.metadata)
            for event in result.get_asset_materialization_events()
        }
        self.checks = {check.check_name: check for check in result.get_asset_check_evaluations()}
        self.failed_checks = {name for name, check in self.checks.items() if not check.passed}
        self.failures = {
            event.step_key: event.step_failure_data.error.message.strip() for event in result.get_step_failure_events()
        }


class InProcess:
    """For the lineage.yaml in the current folder."""

    def __init__(self, instance):
        self.instance = instance
        self.repository = build_definitions(load_workspace()).get_repository_def()
        self.cursors = {}
        instance.add_dynamic_partitions(PARTITIONS_NAME, list(load_workspace().sources))

    def run(self, job, source=None, run_config=None, *, only=(), raise_on_error=False, **options):
        definition = self.repository.get_job(job)
        result = definition.execute_in_process(
            run_config,
            self.instance,
            partition_key=source,
            asset_selection=[*map(dg.AssetKey, only)] or None,
            raise_on_error=raise_on_error,
            **options,
        )
        return Run(result, self.instance)

    def add_run(self, job, source, status):
        """One that only the instance knows of."""
        tags = {"dagster/partition": source} if source else {}
        return self.instance.create_run_for_job(self.repository.get_job(job), status=status, tags=tags)

    def preview(self, name):
        """What a tick of the sensor or the schedule would do."""
        repository = self.repository
        if repository.has_schedule_def(name):
            with dg.build_schedule_context(self.instance, repository_def=repository) as context:
                return repository.get_schedule_def(name).evaluate_tick(context)
        with dg.SensorEvaluationContext(
            self.instance.get_ref(),
            cursor=self.cursors.get(name),
            repository_def=repository,
            instance=self.instance,
            sensor_name=name,
            log_key=["ticks", name],
        ) as context:
            return repository.get_sensor_def(name).evaluate_tick(context)

    def tick(self, name):
        """Carries out a tick, and gives the job, the source and the origin of each run."""
        tick = self.preview(name)
        self.cursors[name], started = getattr(tick, "cursor", None), []
        for change in getattr(tick, "dynamic_partitions_requests", None) or ():
            for key in change.partition_keys:
                if isinstance(change, dg.AddDynamicPartitionsRequest):
                    self.instance.add_dynamic_partitions(PARTITIONS_NAME, [key])
                else:
                    self.instance.delete_dynamic_partition(PARTITIONS_NAME, key)
        for request in tick.run_requests:
            key = {"dagster/run_key": request.run_key or "", "dagster/sensor_name": name}
            if request.run_key and name != "nightly" and self.instance.get_runs(dg.RunsFilter(tags=key)):
                continue
            job = request.job_name or "scan_and_publish"
            self.last = self.run(job, request.partition_key, request.run_config or None, tags=request.tags | key)
            started.append((job, request.partition_key, request.tags.get("lineage/origin")))
        return started


def values(metadata):
    return {key: entry.value for key, entry in metadata.items()}
