# The Dagster instance of `dagster dev`, `lineage sweep` and `lineage ui`.
# The package carries the same file as lineage_pipeline/defs/dagster.yaml, and a test keeps the two equal.

# SQLite under .lineage/state/, or PostgreSQL where LINEAGE_DATABASE_URL is set.
storage:
  custom:
    module: lineage_pipeline.defs.storage
    class: WorkspaceStorage

# Steps print nothing, and capturing their output would take the terminal from the progress bar.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# The UI shows every event; the terminal needs only the failures.
python_logs:
  python_log_level: WARNING

telemetry:
  enabled: false

nux:
  enabled: false
