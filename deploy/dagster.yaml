storage:
  postgres:
    postgres_db:
      scheme: postgresql+psycopg2 # the driver that dagster-postgres installs
      hostname: { env: POSTGRES_HOST }
      port: { env: POSTGRES_PORT }
      username: dagster
      password: { env: POSTGRES_PASSWORD }
      db_name: dagster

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
