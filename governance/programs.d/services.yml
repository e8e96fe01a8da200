# Queues, key-value stores and the command lines of web applications.
programs:
  kafka-topics* kafka-configs* kafka-consumer-groups* kafka-acls* kafka-reassign-partitions* kafka-features*:
    options:
      --create --delete --delete-offsets --alter --execute --add --remove: +db-mutate
      --bootstrap-server: database
  kafka-console-producer* kafka-delete-records* kafka-producer-perf-test* kafka-verifiable-producer* kafka-streams-application-reset* kafka-leader-election*:
    { does: db-mutate, options: { --bootstrap-server: database } }
  kafka-console-consumer* kafka-get-offsets* kafka-log-dirs*: { does: fetch, options: { --bootstrap-server: database } }
  kafka-storage*: { commands: { format: destroy } }
  rabbitmqctl rabbitmqadmin rabbitmq-queues rabbitmq-plugins:
    does: db-mutate
    bare: nothing
    options: { -n --node -p --vhost -V -H --host -P --port -u --username --password -t --timeout: value }
    verbs:
      export export_definitions environment: read-credentials
      delete delete_* purge purge_* declare publish set_* add_* clear_* reset force_reset eval: db-mutate
      list list_* show status *_status report ping version help: fetch
  nats rpk kaf kafkactl confluent pulsar-admin pulsarctl temporal:
    does: db-mutate
    bare: nothing
    options: { -s --server --context --creds --user --password -b --brokers -X -n --namespace: value }
    verbs:
      pub publish produce req request add create edit update put del delete rm rmm purge terminate: db-mutate
      ls list info report view get describe show sub subscribe consume status stats health version rtt topics groups: fetch
      start-dev: exec
  etcdctl etcdutl zkcli zkcli.sh:
    does: db-mutate
    bare: nothing
    options: { --endpoints --cacert --cert --key --user --password -w --write-out --command-timeout -server: value }
    verbs:
      put del delete deleteall create set add remove restore: db-mutate
      get ls list watch status health stat version: fetch
      save: { does: fetch, operands: write }
  amqp-publish amqp-delete-queue nsq_pub: db-mutate
  celery rq: { verbs: { purge empty call: db-mutate } }
  influx influxctl:
    verbs: { delete write restore create update: db-mutate, auth: read-credentials }
  elasticdump arangorestore arangoimport myloader mariadb-import pg_resetwal pg_dropcluster pt-online-schema-change gh-ost: db-mutate
  mariadb-admin: { does: db-mutate, verbs: { ping status version processlist: exec } }
  nodetool: { verbs: { decommission removenode assassinate drain clearsnapshot truncatehints: db-mutate } }
  neo4j-admin: { verbs: { load restore import: db-mutate } }
  cypher-shell trino presto beeline sqlplus: { stdin: sql, options: { -e --execute: sql, -f --file: sql-file, -a --address --server: database } }
  wp wp-cli wp-cli.phar:
    options: { --ssh --http: host attached +deploy, --exec: value attached +unresolved, --dry-run: =exec }
    commands:
      db:
        does: db-mutate
        commands:
          check size tables columns prefix search: exec
          export dump: { does: exec, operands: write }
          query cli: { does: exec, stdin: sql, operands: sql }
      config: { commands: { get list: read-credentials } }
      eval: { language: php, operands: code }
      eval-file: { language: php, operands: script }
      search-replace import: db-mutate
      plugin theme package core: { commands: { install update multisite-install: install, delete uninstall: destroy } }
      cache transient rewrite scaffold i18n help: exec
    verbs: { create delete update add set empty reset generate remove import set-role add-role add-cap reset-password: db-mutate }
  drush:
    verbs:
      sql:drop sql-drop sql:create sql-create sql:sync sql-sync sql:sanitize sql-sanitize site:install site-install si: db-mutate
      updatedb updb config:import cim config:set cset config:delete cdel entity:delete edel pm:uninstall pmu deploy: db-mutate
      user:create ucrt user:cancel ucan user:password upwd user:role:add urol state:set sset: db-mutate
      sql:query sql-query sqlq sql:cli sql-cli sqlc: { stdin: sql, operands: sql }
      sql:connect sql-connect sql:conf user:login uli: read-credentials
      php:eval php-eval eval ev: { language: php, operands: code }
      core:rsync rsync site:ssh ssh: send
