# Package managers, task runners, compilers and release tools.
programs:
  npm cnpm:
    ecosystem: node
    options: &node-options
      --prefix -C --dir --cwd: cwd
      -w --workspace --filter -F --tag --loglevel --omit --include --cache --access --otp --reporter --before --install-strategy: value
      --userconfig --globalconfig --scope --location --logs-dir --node-options --filter-prod --workspace-concurrency --store-dir: value
      --cache-folder --modules-folder --mutex --network-timeout --user-agent --auth-type --save-prefix: value
      --cpu --os --libc --arch --platform --target --target_arch --target_platform --maxsockets --depth --lockfile-version: value
      --fetch-retries --fetch-timeout --network-concurrency --child-concurrency --linker --backend --mode --only --cafile: value
      --location=global: value +write-outside
      --proxy --https-proxy: url
      --git --editor --viewer: shell
      --pack-destination: write
      --registry: url
      --script-shell: shell
      -g --global: global
    commands: &node-commands
      install i in ins inst insta instal add isnt isnta isntal isntall install-test installTest it update up upd upda updat udpate upgrade: { operands: package }
      uninstall uninstal uninsta uninst unins unin uni remove rem remo remov rm un r unlink: { operands: removed-package }
      run run-script runScript run- run-s run-sc run-scr run-scri run-scrip rum urn: { operands: task }
      test t tst start stop restart ci clean-install rebuild dedupe prune pack version audit cache store: exec
      explore explor explo: { operands: value shell-words }
      exec exe x: { operands: package-command, options: { -p --package: package, -c --call: shell first } }
      create creat crea cre cr init ini innit: { does: install, bare: write }
      link lin ln: write-outside
      ls list ll why explain root prefix bin help: nothing
      view info show v search outdated whoami ping doctor fund: fetch
      publish publis publi publ pub pu: { does: publish, options: { --dry-run: =exec, --no-dry-run: +publish } }
      unpublish unpublis unpubli unpubl unpub unpu unp deprecate deprecat depreca deprec depre depr undeprecate star unstar: publish
      dist-tag dist-tags distTag dist-t dist-ta owner owne own ow author access acces acce acc team tea org ogr hook profile trust:
        { does: publish, commands: { ls list get: fetch } }
      login logi adduser addu add-user logout logo set: write-lasting
      token toke tok: read-credentials
      config confi conf con c:
        {
          does: write-lasting,
          commands: { get list ls: { does: exec, verbs: &tokens { "*_auth* *oken* *assword*": read-credentials } } },
        }
      get: { verbs: *tokens }
      pkg:
        {
          commands:
            {
              get: nothing,
              set:
                {
                  verbs:
                    {
                      "scripts.*install=* scripts.prepare=* scripts.prepublish*": write-lasting,
                      "*ependencies* overrides* resolutions* pnpm.overrides*": install,
                    },
                },
            },
        }
  pnpm:
    ecosystem: node
    operands: task-or-command
    options: { <<: *node-options, -w -r: flag }
    commands:
      <<: *node-commands
      exec: { operands: command, options: { -c --shell-mode: shell-words } }
      recursive multi m: { operands: task-or-command, commands: { <<: *node-commands, exec: { operands: command } } }
      dlx: &dlx { operands: package-command, options: { -p --package: package } }
      test start: exec
  yarn:
    ecosystem: node
    operands: task-or-command
    options: *node-options
    commands:
      <<: *node-commands
      exec: { operands: command }
      dlx: *dlx
      global: { does: install, commands: { list bin dir: exec } }
      npm: &yarn-npm { does: fetch, commands: { publish tag: publish, login logout: write-lasting } }
      plugin: { commands: { import: install } }
      workspace:
        commands:
          "*": &in-workspace
            operands: task-or-command
            commands: { <<: *node-commands, npm: *yarn-npm, exec: { operands: command }, dlx: *dlx }
      workspaces:
        commands:
          run: *in-workspace
          foreach: { <<: *in-workspace, options: { -j --jobs --from --exclude: value, --since: value attached } }
  bun:
    ecosystem: node
    language: javascript
    operands: task-or-command
    options: { <<: *node-options, -e --eval -p --print: code first, -r --preload --env-file: value }
    commands:
      <<: *node-commands
      run: { operands: task-or-command }
      a: { operands: package }
      exec: { operands: shell }
      build pm: exec
  npx pnpx bunx:
    {
      ecosystem: node,
      operands: package-command,
      options:
        {
          -p --package: package,
          -c --call: shell first,
          --registry: url,
          -w --workspace --cache: value,
          --prefix: cwd,
        },
    }
  corepack: { operands: command, commands: { enable disable prepare use install: exec } }
  changeset turbo rush: { commands: { publish release: publish } }
  nx: { ecosystem: node, commands: { publish release: publish, add: { operands: package value } } }
  ng astro vue ember storybook sv qwik:
    ecosystem: node
    options: { --proxy: url }
    commands:
      add install: &framework-add { operands: package, options: { --project --configuration -C --cwd: value, --registry: url } }
      deploy: deploy
  nuxi nuxt: { ecosystem: node, commands: { module: { commands: { add: *framework-add } } } }
  lerna:
    options: { --scope --ignore --concurrency --loglevel: value }
    commands: { publish: publish, version: { does: push, options: { --no-push: =exec } }, exec: { operands: shell-words } }
  semantic-release release-it np goreleaser cargo-release:
    { does: publish, options: { --dry-run --snapshot --preview: =exec }, commands: { check build healthcheck: exec } }
  vsce ovsx jsr: { commands: { publish unpublish: { does: publish, options: { --dry-run: =exec } } } }
  gh-pages: deploy
  prettier biome eslint oxlint stylelint:
    operands: read
    options: { -o --output-file: write, --write -w --fix --apply: rewrites, -c --config --config-path --ignore-path --plugin --cache-location --stdin-filepath: value }
  black isort rustfmt:
    { operands: read, always: rewrites, options: { --check --check-only --diff: =exec, --config --config-path --settings-path: value } }
  ruff:
    operands: read
    options: { --fix --fix-only: rewrites, --diff --check: =exec, --config --cache-dir: value, -o --output-file: write }
    commands: { format: { operands: read, always: rewrites } }
  clang-format yapf autopep8 autoflake: { operands: read, options: { -i --in-place: rewrites, --style: value } }
  shfmt gofumpt: { operands: read, options: { -w --write: rewrites } }
  buf: { commands: { push: publish, registry: { verbs: { create delete deprecate update: publish, login: write-lasting } } } }
  rover hive apollo: { verbs: { "publish delete *:publish *:push *:delete": publish } }
  pact-broker: { commands: { publish record-* create-* delete-*: publish } }
  tsc: { options: { --outDir --outFile: write } }

  pip pip3 pip3.*:
    ecosystem: python
    options: &pip-options
      -r --requirement --requirements: manifest
      -e --editable: package
      -i --index-url --extra-index-url -f --find-links --proxy --index --default-index: url
      -t --target --prefix --root: write
      -c --constraint -p --python --python-version --platform --only-binary --no-binary --upgrade-strategy --timeout --retries --cache-dir --trusted-host: value
      --group -G --extra -E --extras --progress-bar --package: value
      --implementation --abi --src -C --config-settings --root-user-action --resolution --prerelease --index-strategy: value
      --link-mode --exclude-newer --python-platform --torch-backend --no-group --optional --default-timeout: value
      --cert --client-cert --exists-action --keyring-provider --use-feature --config-file --color: value
      --log --log-file --report: write
      --user --system --break-system-packages: global
    commands: &pip-commands
      install download wheel: { operands: package, options: { -d --dest -w --wheel-dir: write } }
      uninstall: { operands: removed-package }
      list show freeze check:
        { does: nothing, options: { -o --outdated -u --uptodate: +fetch, --log: write, --python: value +exec } }
      config: { does: write-lasting, commands: { list get debug: exec } }
  uv:
    ecosystem: python
    options: { <<: *pip-options, --directory --project: cwd }
    commands:
      add: { operands: package }
      remove: { operands: removed-package }
      pip: { commands: { <<: *pip-commands, sync: { operands: manifest } } }
      run:
        {
          operands: command,
          options:
            {
              -w --with: package,
              --with-requirements: manifest,
              --env-file --only-group: value,
              -m --module: command first,
            },
        }
      tool:
        {
          commands:
            {
              run: &uvx { operands: package-command, options: { --from --spec --with: package, -p --python: value } },
              install upgrade: install,
              uninstall: write-outside,
            },
        }
      self: { commands: { update: install } }
      publish: { does: publish, options: { --dry-run: =exec } }
  uvx: { <<: *uvx, ecosystem: python }
  pipx: { ecosystem: python, commands: { run: *uvx, install inject upgrade: install, uninstall uninstall-all uninject: write-outside, list: nothing } }
  poetry pdm pipenv hatch rye flit pixi:
    ecosystem: python
    options: { <<: *pip-options, -C --directory: cwd, --with --without --only --source: value }
    commands:
      add install: { operands: package }
      remove uninstall: { operands: removed-package }
      run: { operands: command }
      publish upload: { does: publish, options: { --dry-run: =exec } }
      self plugin global: install
      config: { does: write-lasting, bare: exec, options: { --list --local: =exec }, commands: { show find virtualenvs.* venv.*: exec } }
      env venv: exec
      source: { does: write-lasting, commands: { show: exec } }
  tox: { options: { -c --conf: read, -e: task } }
  poe: { operands: task value }
  twine maturin: { commands: { upload publish: publish } }
  conda mamba micromamba:
    ecosystem: python
    options: { -n --name -p --prefix -c --channel: value, --file: manifest }
    commands:
      {
        install create: { operands: package },
        run: { operands: command },
        list info: nothing,
        init: write-lasting,
        config: { options: { --add --append --prepend --set --remove --remove-key: +write-lasting }, commands: { append prepend set remove: write-lasting } },
        env: { commands: { create update: { options: { -f: manifest } } } },
        remove uninstall: { options: { --all: +destroy } },
        shell.*: { prints: setup },
      }

  cargo:
    ecosystem: rust
    options:
      {
        -p --package -F --features --manifest-path --target -j --jobs --rename --branch --tag --rev --path --registry --config -Z --color: value,
        --config=*runner* --config=*wrapper* --config=*credential-provider* --config=alias.*: value +unresolved,
        -C: cwd,
        --git --index: url,
        --target-dir: write,
      }
    commands:
      <<: &cargo-commands
        add: { operands: package }
        remove rm: { operands: removed-package }
        install binstall: { does: install, options: { --list: =exec } }
        search info: fetch
        publish: { does: publish, options: { -n --dry-run: =exec } }
        yank owner release smart-release: publish
        workspaces ws: { commands: { publish: publish } }
        login logout: write-lasting
      +*: { commands: *cargo-commands }
  rustup: { commands: { run: { operands: value command }, show which: nothing, self default: write-outside } }
  go:
    ecosystem: go
    language: go
    options:
      {
        -C: cwd,
        -o -coverprofile: write,
        -exec -toolexec -vettool: shell,
        -tags -ldflags -gcflags -run -bench -timeout -count -mod -p: value,
      }
    commands:
      get install: { operands: package }
      run: { commands: { "*@*": install } }
      mod: { commands: { edit: { options: { -require: package, -replace: value, -replace=*=*@*: value +install } } } }
      env: { does: nothing, options: { -w -u: +write-lasting } }
      version help: nothing
  gofmt goimports: { does: nothing, operands: read, options: { -w: in-place, -r -local: value, -cpuprofile: write } }
  gem:
    ecosystem: ruby
    commands:
      {
        install instal insta inst ins i update updat upda upd up exec: install,
        push pus pu yank yan ya y owner owne own ow: publish,
        signin: write-lasting,
        sources: { options: { -a --add: url +write-lasting } },
      }
  bundle bundler:
    ecosystem: ruby
    options: { -v --version -g --group: value, -s --source --git: url }
    commands:
      add: { operands: package }
      remove: { operands: removed-package }
      exec exe ex e: { operands: command }
      config: { options: { --global: +write-lasting }, verbs: { mirror.*: write-lasting } }
  composer:
    ecosystem: php
    operands: task
    options: { -d --working-dir: cwd }
    commands:
      {
        run-script run: { operands: task, options: { --timeout: value } },
        require requir requi requ req r: { operands: package },
        remove: { operands: removed-package },
        global create-project: install,
        config: { options: { -g --global: +write-lasting } },
        exec: { operands: command },
      }
  mvn mvnw mvnd:
    options:
      -pl --projects -rf --resume-from -P --activate-profiles -f --file -T --threads -D --define: value
      -l --log-file: write
      -D=showPasswords -D=showPasswords=true --define=showPasswords --define=showPasswords=true: value +read-credentials
    verbs:
      "deploy deploy:* *:deploy release:perform release:prepare jib:build docker:push": publish
      dependency:get: install
      flyway:migrate flyway:clean flyway:repair liquibase:update liquibase:rollback liquibase:dropAll: db-mutate
  gradle gradlew sbt mill lein:
    options: { -x --exclude-task --tests -p --project-dir: value, -m --dry-run: =exec, --scan: +publish }
    verbs:
      # The first task with a row decides, so a harmless one goes on looking at the tasks after it.
      "*ublish*ToMavenLocal publishLocal publishM2":
        verbs: &jvm-releases
          publish* *:publish* *.publish ci-release sonatype*Release closeAndRelease* uploadArchives *:uploadArchives deploy: publish
          artifactoryPublish *:artifactoryPublish jib *:jib dockerPush *:dockerPush appDistributionUpload* *:appDistributionUpload*: publish
          flywayMigrate flywayClean *:flywayMigrate *:flywayClean: db-mutate
      <<: *jvm-releases
  dotnet:
    commands:
      build publish pack: { options: { -o --output: write } }
      add: { verbs: { package: install } }
      package tool workload: { commands: { add install update: install } }
      nuget: { commands: { push delete: publish, add: write-lasting } }
      ef: { commands: { database: { does: db-mutate, commands: { drop: { options: { --dry-run: =exec } } } } } }
      user-secrets: read-credentials
  nuget pod: { commands: { push trunk: publish, repo: { commands: { push: publish } } } }
  luarocks cabal stack opam vcpkg nimble pecl shards:
    ecosystem: system
    commands: { install add: { operands: package }, upload publish: publish }
  conan: { options: { --requires --tool-requires: value +install }, commands: { upload: publish } }
  swift: { language: other, stdin: code, commands: { package: { commands: { add-dependency: install } }, package-registry: { verbs: { publish: publish } } } }
  xcrun: { operands: command, options: { -sdk --sdk --toolchain: value, -f --find: value first } }
  altool: { options: { --upload-app --upload-package --notarize-app: +publish } }
  notarytool: { commands: { submit: publish } }
  expo: { ecosystem: node, commands: { install add: { operands: package }, "publish upload:*": publish } }
  coverage: { commands: { run: { language: python, operands: script, options: { -m: command first, --source --rcfile --include --omit --data-file: value } } } }
  mix:
    {
      commands:
        {
          hex.publish: publish,
          archive.install escript.install: install,
          ecto.migrate ecto.drop ecto.reset ecto.rollback: db-mutate,
        },
    }
  dart flutter:
    {
      commands:
        { pub: { commands: { add global: install, publish: { does: publish, options: { --dry-run: =exec } } } } },
    }
  cpan cpanm: install
  apt apt-get aptitude dnf yum microdnf zypper apk snap flatpak port choco winget scoop pkg:
    does: install
    ecosystem: system
    options:
      -o --option: setting
      -t -c: value
      "*invoke* *pre-install-pkgs*": shell
    commands:
      {
        list show search info policy update check-update: fetch,
        remove purge autoremove del erase uninstall: write-outside,
      }
  brew:
    does: install
    commands:
      list ls info search outdated doctor config deps leaves update: fetch
      desc uses cat formulae casks missing: fetch
      audit style test: exec
      shellenv: { does: nothing, prints: setup }
      services: { does: write-lasting, bare: exec, commands: { list info: exec } }
    bare: exec
  pacman yay paru: { does: install, options: { -Q --query -Ss -Si: =exec } }
  dpkg rpm nix-env:
    { options: { -i --install -U --upgrade: +install, -r --remove -P --purge -e --erase: +write-outside } }
  add-apt-repository apt-key: write-lasting
  code cursor codium: { options: { --install-extension: value +install }, commands: { tunnel: send } }

  make gmake:
    {
      ecosystem: make,
      operands: task,
      options:
        {
          -C --directory: cwd,
          -f --file --makefile: read,
          -j -l: value attached,
          -I -o -W: value,
          -E --eval: value +unresolved,
        },
    }
  just:
    {
      ecosystem: just,
      operands: task value,
      options: { -d --working-directory: cwd, -f --justfile: read, -c --command: command first },
    }
  mage invoke: { verbs: &shipping { "deploy deploy:* deploy-*": deploy, publish release: publish } }
  task go-task:
    ecosystem: task
    verbs: *shipping
    operands: task
    options: { -d --dir: cwd, -t --taskfile: read, -l --list -a --list-all -n --dry --summary: =exec, -o --output -C --concurrency: value }
  cmake: { options: { --install: value +write-outside, -E: command, -B: write } }
  cc gcc g++ c++ clang clang++ rustc swiftc gfortran nvcc ld ghc: { options: { -o: write } }
  javac kotlinc scalac: { options: { -d: write } }

common_tools:
  node:
    [tsc, tsx, ts-node, typescript, eslint, oxlint, stylelint, prettier, biome, "@biomejs/biome", markdownlint-cli2, knip,
    vitest, jest, mocha, c8, playwright, vite, esbuild, tsup, rollup, webpack, turbo, nx, astro, next, tailwindcss, prisma,
    pyright]
  python: [ruff, black, isort, flake8, pylint, mypy, pyright, pytest, tox, nox, pre-commit, playwright]
