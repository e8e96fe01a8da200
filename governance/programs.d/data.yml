# Data pipelines and model hubs.
programs:
  dbt sqlmesh:
    options: { -t --target: database, -s --select --exclude --project-dir --profiles-dir --vars: value }
    commands: { run build seed snapshot run-operation clone migrate: db-mutate }
  dvc:
    commands:
      push: publish
      pull fetch: fetch
      get import get-url import-url: { does: fetch, operands: repository value }
      gc destroy: destroy
      exp: { commands: { push: publish } }
  hf huggingface-cli:
    commands:
      upload upload-large-folder: { does: publish, operands: target upload value }
      download: fetch
      repo repo-files: { verbs: { create delete move: publish } }
      login: write-lasting
      auth: { commands: { login: write-lasting, token: read-credentials } }
  kaggle: { verbs: { submit create version push: publish } }
  wandb: { commands: { sync: publish, artifact: { commands: { put: publish } }, login: write-lasting } }
  ollama: { commands: { push: publish } }
  databricks modal prefect: { verbs: { deploy destroy delete run-now submit: deploy, token get-secret: read-credentials } }
  airflow:
    commands:
      db: { commands: { reset clean migrate upgrade downgrade: db-mutate } }
      dags: { commands: { trigger backfill delete: deploy } }
      connections: { commands: { get list export: read-credentials } }
