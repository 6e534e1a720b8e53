# The Dagster instance of `dagster dev`, `lineage sweep` and `lineage ui`.
# The package carries the same file as lineage_pipeline/defs/dagster.yaml, and a test keeps the two equal.

# Moves a backfill on every second.
instance_class:
  module: lineage_pipeline.defs.backfills
  class: PromptBackfills

# SQLite under .lineage/state/, or PostgreSQL where LINEAGE_DATABASE_URL is set.
storage:
  custom:
    module: lineage_pipeline.defs.storage
    class: WorkspaceStorage

# Keeps what sensors log, and captures no step's output.
compute_logs:
  module: lineage_pipeline.defs.tick_logs
  class: TickLogs

# The UI shows every event; the terminal needs only what the steps log.
python_logs:
  python_log_level: INFO

run_queue:
  dequeue_interval_seconds: 1
  dequeue_use_threads: true

# One run for each source at a time.
concurrency:
  runs:
    max_concurrent_runs: 4
    tag_concurrency_limits:
      - key: dagster/partition
        value: {applyLimitPerUniqueValue: true}
        limit: 1

# Lets run monitoring fail a run whose process was killed.
run_launcher:
  module: lineage_pipeline.defs.launcher
  class: MonitoredRunLauncher

# Stops any run after three hours, or after the seconds of its tag dagster/max_runtime.
run_monitoring:
  enabled: true
  max_runtime_seconds: 10800
  poll_interval_seconds: 5

telemetry:
  enabled: false

nux:
  enabled: false
