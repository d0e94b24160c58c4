telemetry:
  enabled: false

# Captured output could not be erased along with a deleted document.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# The welcome dialogue offers to send an address to Dagster's makers.
nux:
  enabled: false

# Runs print what each stage did, and no DEBUG lines.
python_logs:
  python_log_level: INFO
