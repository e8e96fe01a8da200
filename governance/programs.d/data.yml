# Data pipelines, queues and model hubs.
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
  kafka-topics* kafka-configs* kafka-consumer-groups* kafka-acls*:
    options: { --create --delete --alter --execute --add --remove: +db-mutate, --bootstrap-server: database }
  kafka-console-producer* kafka-delete-records*: { does: db-mutate, options: { --bootstrap-server: database } }
  rabbitmqctl: { verbs: { purge_queue delete_* reset force_reset add_user set_*: db-mutate } }
  etcdctl: { commands: { put del: db-mutate } }
  hdfs hadoop: { options: { -rm -rmr -put -copyFromLocal -mv: +db-mutate } }
