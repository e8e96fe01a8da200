# balanced, strict or audit: see docs/policy.md.
mode: balanced
# What to do when the guard itself fails: refuse or pass. Only your own configuration can choose pass.
on_error: refuse
# Keep the whole text of each high finding under .workflow/state/originals, with secrets redacted.
keep_originals: false
# How long an approval waits to be used.
approval_minutes: 60
# Asked for a second opinion only when LAKERA_GUARD_TOKEN is set. Only your own configuration can change it.
lakera_url: https://api.lakera.ai/v2/guard
# The Lakera project whose policy applies, in place of Lakera's default. Only your own configuration can set it.
# lakera_project_id: project-1234567890
# OTEL_* variables, in place of the environment's: see docs/telemetry.md. Only your own configuration can set them.
# otel:
#   OTEL_EXPORTER_OTLP_ENDPOINT: https://otel.example:4318
