# Programs that run code given as an argument, a file or their input.
programs:
  python python2 python3 python2.* python3.* pypy pypy3 py ipython:
    does: exec
    language: python
    ecosystem: python
    stdin: code
    operands: script
    options: { -c: code first, -m: command first, -W -X: value, -V --version: =nothing }
  http.server simplehttpserver: { options: { -d --directory: source } }
  setup.py: { language: python, verbs: { upload register: publish } }
  json.tool: { does: nothing, operands: read write, options: { --indent: value } }
  venv virtualenv: { operands: write, options: { -p --python --prompt: value } }
  node nodejs tsx ts-node vite-node zx:
    does: exec
    language: javascript
    ecosystem: node
    stdin: code
    operands: script
    options:
      -e --eval -p --print -pe: code first
      -r --require --import --loader --experimental-loader --env-file --env-file-if-exists --input-type -C --conditions --tsconfig -P --project: value
      --test-name-pattern --test-reporter: value
      --run: task first
      --test -v --version: first
    commands: { watch: { operands: script } }
  deno:
    does: exec
    language: javascript
    ecosystem: node
    stdin: code
    operands: script
    options: { -c --config --import-map: value }
    commands:
      run serve: { operands: script, commands: { "http://* https://*": pipe-to-shell, "npm:devops-guard npm:devops-guard@*": tamper, "npm:* jsr:*": install } }
      eval: { operands: code }
      task: { operands: task }
      add install i: { operands: package, options: { -g --global: global } }
      publish: { does: publish, options: { --dry-run: =exec } }
      deploy: deploy
      test fmt lint check bench doc info compile cache coverage: exec
  ruby jruby irb:
    {
      does: exec,
      language: ruby,
      stdin: code,
      operands: script,
      options:
        { -e: code first, -r -I: value, -C: cwd, -S: command first, -i: value attached in-place, -v --version: first },
    }
  perl:
    does: exec
    language: perl
    stdin: code
    operands: script read
    options: { -e -E: code first, -I: value, -M -m -F: value attached, -i: value attached in-place, -v -V: first }
  php:
    does: exec
    language: php
    stdin: code
    operands: script
    options: { -r: code first, -f: script first, -d -c -t: value, -S -l: value first, -v -m -i: first }
    commands:
      artisan: &artisan
        commands:
          "migrate migrate:fresh migrate:refresh migrate:reset migrate:rollback db:seed db:wipe": { does: db-mutate, options: { --pretend: =exec } }
          config:show:
            verbs:
              app database services mail filesystems queue cache broadcasting: read-credentials
              "*.key *_key *_keys *password *secret *token *.connections *.mailers *.disks *.stores": read-credentials
              database.redis database.connections.* services.* mail.mailers.* filesystems.disks.*: read-credentials
          tinker: { language: php, options: { --execute: code } }
      bin/console ./bin/console:
        commands:
          "doctrine:migrations:migrate doctrine:migrations:execute doctrine:*:drop doctrine:schema:update doctrine:fixtures:load d:m:m":
            { does: db-mutate, options: { --dry-run: =exec } }
          secrets:reveal secrets:decrypt-to-local debug:dotenv: read-credentials
          secrets:list: { options: { -r --reveal: +read-credentials } }
          debug:container: { options: { --env-vars: +read-credentials, --env-var: value +read-credentials } }
  artisan: *artisan
  sail: { operands: command, commands: { up down stop build test: exec } }
  lua luajit rscript jshell runghc julia groovy elixir tclsh expect guile racket:
    { does: exec, language: other, stdin: code, operands: script, options: { -e --eval: code first } }
  osascript: { does: exec, language: other, stdin: code, operands: script, options: { -e: escape first, -l: value } }
  pwsh powershell:
    does: exec
    language: other
    stdin: code
    operands: powershell
    options:
      -c -Command -command: powershell first
      -f -File -file: script first
      -e -ec -enc -EncodedCommand -encodedcommand: value first +unresolved
      -ExecutionPolicy -executionpolicy -ep -WindowStyle: value
      -NoProfile -noprofile -nop -NonInteractive -NoLogo: flag
  cmd: { does: exec, operands: powershell }
  wsl: { does: exec, operands: command, options: { -d --distribution -u --user: value, -e --exec: command first } }
