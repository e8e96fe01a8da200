# Database clients, whose queries are judged one by one, and tools that migrate or restore.
programs:
  psql pgcli:
    stdin: sql
    operands: database value
    options:
      {
        -c --command: sql,
        -f --file: sql-file,
        -d --dbname -h --host -p --port: database,
        -U --username -v --set -P -F -R: value,
        -o --output -L --log-file: write,
      }
  mysql mariadb mycli:
    stdin: sql
    operands: database
    options:
      {
        -e --execute --init-command: sql,
        -h --host -D --database -P --port: database,
        -u --user -S --socket: value,
        -p --password: value attached,
        --tee: write,
        --pager: shell attached,
      }
  sqlite3 sqlite duckdb litecli:
    stdin: sql
    operands: database sql
    always: embedded
    options:
      {
        -cmd -c -s: sql,
        -init -f: sql-file,
        -separator -newline -nullvalue: value,
        -header -column -json -csv -line -box -table -readonly -batch -bail -list -noheader: flag,
      }
  redis-cli valkey-cli keydb-cli:
    stdin: sql
    operands: sql value
    options:
      {
        -h -u -p: database,
        -a -n -s -r -i --user --pass --pattern: value,
        --eval: read +db-mutate,
        --pipe: +db-mutate,
        --rdb: write,
      }
  mongosh mongo:
    stdin: sql
    operands: database sql-file
    options:
      {
        --eval: sql,
        -f --file: sql-file,
        --host --port: database,
        -u --username -p --password --authenticationDatabase: value,
      }
  sqlcmd: { stdin: sql, options: { -Q -q: sql, -i: sql-file, -S -d: database, -U -P: value, -o: write } }
  clickhouse-client clickhouse cqlsh snowsql usql:
    {
      stdin: sql,
      operands: database,
      options:
        {
          -q --query -e --execute -c --command: sql,
          -f --file --queries-file: sql-file,
          -h --host: database,
          -u --user -p --password --port: value,
        },
    }
  cockroach:
    { commands: { sql: { stdin: sql, options: { -e --execute: sql, -f --file: sql-file, --url --host: database } } } }
  bq:
    {
      does: db-mutate,
      commands:
        {
          ls show head version: fetch,
          query: { does: fetch, stdin: sql, operands: sql, options: { --destination_table: value +db-mutate } },
        },
    }
  pg_dump pg_dumpall:
    { operands: database, options: { -f --file: write, -h --host -d --dbname: database, -U -p -t -n -F: value } }
  mysqldump mongodump mongoexport: { options: { --result-file --out -o: write, -h --host --uri: database } }
  pg_restore: { does: db-mutate, options: { -l --list: =exec } }
  createdb dropdb createuser dropuser pgbench pgloader mysqlimport mongorestore mongoimport: db-mutate
  mysqladmin: { does: db-mutate, verbs: { ping status version processlist: exec } }
  prisma:
    options: { --schema: value }
    commands:
      {
        migrate: { does: db-mutate, options: { --create-only: =exec }, commands: { status diff: exec } },
        db: { does: db-mutate, commands: { pull: exec } },
      }
  drizzle-kit: { commands: { "push push:* migrate": db-mutate } }
  knex sequelize sequelize-cli typeorm mikro-orm:
    verbs:
      migrate:make migrate:status migrate:list db:migrate:status: exec
      migrate:* seed:run db:* migration:run migration:revert migration:up migration:down migration:fresh schema:sync schema:drop: db-mutate
      query: { operands: sql }
  alembic: { options: { -c --config -m -x: value, --sql: =exec }, commands: { upgrade downgrade stamp: db-mutate } }
  django django-admin manage.py:
    {
      language: python,
      commands:
        {
          migrate flush loaddata createsuperuser changepassword createcachetable clearsessions remove_stale_contenttypes reset_db reset_schema drop_test_database syncdata set_fake_passwords set_fake_emails: { does: db-mutate, options: { --plan --check: =exec } },
          dbshell: { stdin: sql },
          shell shell_plus: { options: { -c --command: code } },
          crontab: { commands: { add remove: write-lasting } },
          print_settings diffsettings sqldsn: read-credentials,
        },
    }
  flask: { options: { -A --app: value, --sql: =exec }, commands: { db: { commands: { upgrade downgrade stamp: db-mutate } } } }
  aerich yoyo: { commands: { upgrade downgrade apply rollback reapply: db-mutate } }
  rails rake:
    language: ruby
    verbs:
      db:migrate:status db:version db:schema:dump db:test:prepare:
        verbs: &rake-tasks
          "db:*": db-mutate
          credentials:show credentials:edit: read-credentials
          release: publish
          deploy: deploy
      <<: *rake-tasks
      runner r: { language: ruby, operands: code }
      generate g destroy d: exec
  liquibase dbmate goose migrate atlas sqlx diesel sqitch:
    verbs:
      {
        up down clean repair baseline update rollback drop drop-all dropAll reset redo apply run revert deploy force: db-mutate,
      }
  flyway: { verbs: { migrate clean repair baseline undo: db-mutate } }
  supabase:
    commands:
      db: { commands: { push reset: db-mutate } }
      migration: { commands: { up down repair: db-mutate } }
      functions secrets projects: { commands: { deploy delete set unset create: deploy, api-keys: read-credentials } }
  turso pscale neonctl:
    {
      does: db-mutate,
      bare: exec,
      verbs:
        {
          create delete destroy shell: db-mutate,
          list show status: fetch,
          dev: exec,
          token tokens connection-string: read-credentials,
        },
    }
