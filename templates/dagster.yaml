telemetry:
  enabled: false

# Captured output could not be erased along with a deleted document.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# A map has one writer, so a second run waits its turn.
concurrency:
  runs:
    max_concurrent_runs: 1
