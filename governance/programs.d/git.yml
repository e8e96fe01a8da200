# Git. Its own -c and -C mean something else after a subcommand, so each subcommand that has them says so.
programs:
  git:
    does: exec
    bare: nothing
    options:
      -C --work-tree: cwd
      -c: git-setting
      --git-dir: value +exec
      --namespace --super-prefix --attr-source --shallow-file: value
      --config-env: value +unresolved
      --exec-path: value attached +unresolved
      --upload-pack --receive-pack: shell
    commands:
      status ls-tree merge-base rev-list show-ref show-branch for-each-ref name-rev describe count-objects cherry: &reads
        does: nothing
        options: { -c -C: flag, --output: write }
      check-ignore check-attr check-ref-format check-mailmap version var patch-id shortlog: *reads
      ls-files: { <<: *reads, prints: paths }
      rev-parse: { does: nothing, prints: root }
      log whatchanged range-diff diff-tree diff-index diff-files:
        does: nothing
        operands: revision
        options: &history
          -p -u --patch --patch-with-stat --patch-with-raw --cc --word-diff: contents
          -U --unified: value attached contents
          -c -C --text: flag
          -S -G -L -n --grep --author --since --until: value
          --output: write
          --ext-diff: +exec
      show diff cat-file: { does: nothing, always: contents, operands: revision, options: *history }
      blame annotate:
        { does: nothing, operands: read, options: { -c -C: flag, -L: value, --contents: read, --output: write } }
      grep:
        does: nothing
        operands: value read
        options:
          {
            -c: flag,
            -A -B -C -m: value,
            -e: value first,
            -f: read first,
            -O --open-files-in-pager: shell attached +exec,
          }
      hash-object: { does: nothing, operands: list, options: { -w: +write, -t: value } }
      add stage: { does: write, operands: read, options: { -n --dry-run: =nothing } }
      commit:
        does: exec
        options: { -m --message -c -C --author --date --fixup --squash --trailer: value, -F --file -t --template: read }
      merge cherry-pick revert am: { does: exec, options: { -c -C: flag, -m --message -X: value, -F --file: read } }
      rebase: { does: exec, options: { -C --onto -X: value, -x --exec: shell } }
      apply:
        {
          does: write,
          operands: patch,
          stdin: patch,
          options:
            {
              -C -p --exclude --include: value,
              --check --stat --numstat: =nothing,
              --apply: +write,
              --unsafe-paths: +write-outside,
            },
        }
      mv: { does: write, operands: move, last: destination }
      rm: { does: write, operands: delete, options: { -r: recursive, --cached: =write, -n --dry-run: =nothing } }
      switch:
        {
          does: write,
          options: { -c -C --create --force-create --orphan: value, -f --force --discard-changes: +destroy },
        }
      checkout: { does: write, operands: discard, options: { -b -B --orphan: value, -f --force: +destroy } }
      restore: { does: write, operands: discard, options: { -s --source: value, -S --staged: =write, -W --worktree: flag } }
      read-tree: { does: write, options: { --reset: +destroy } }
      checkout-index: { does: write, options: { -f --force: +destroy, --prefix: write } }
      review: { does: pull-request, options: { -l --list -d --download: =fetch } }
      reset: { does: write, options: { --hard --merge: +destroy } }
      clean: { does: write, bare: destroy, operands: untracked, options: { -n --dry-run: =nothing, --no-dry-run: =destroy, -e --exclude: value } }
      branch:
        does: write
        bare: nothing
        options:
          -l --list --contains --no-contains --merged --no-merged --points-at --show-current: =nothing
          --sort --format: value
          -c -C -m -M -d --delete --unset-upstream --edit-description: +write
          -u --set-upstream-to: value +write
          -D -f --force: +destroy
      tag:
        does: write
        bare: nothing
        options:
          {
            -l --list --contains --merged --points-at: =nothing,
            --sort --format -m --message: value,
            -F --file: read,
            -d --delete: +write,
          }
      stash: { does: write, options: { -m --message: value }, commands: { list show: *reads, clear: destroy } }
      reflog: { <<: *reads, commands: { expire delete drop: destroy } }
      symbolic-ref: { does: write, options: { -d --delete: +write }, commands: { "*": { bare: nothing } } }
      update-ref: { does: write, options: { -d --stdin: +destroy, -m: value } }
      repack: { does: write, options: { --unpack-unreachable --cruft-expiration: value attached +destroy } }
      fast-import: { does: write, options: { --force: +destroy, --export-marks: write } }
      fast-export: { options: { --export-marks: write } }
      merge-file: { does: write, operands: write read, options: { -p --stdout: =nothing, -L: value } }
      merge-index: { operands: command }
      for-each-repo: unresolved
      bugreport diagnose: { does: write, options: { -o --output-directory: write } }
      fetch-pack: { does: fetch, operands: repository value, options: { --exec: shell } }
      remote-*: unresolved
      gc: { does: write, options: { --prune: value attached +destroy } }
      filter-branch:
        does: destroy
        options: { --*-filter --setup: shell }
      filter-repo prune: { does: destroy, options: { -n --dry-run --analyze: =exec } }
      worktree:
        does: write
        commands:
          list: nothing
          add: { operands: worktree value, options: { -b -B --reason: value } }
          move: { operands: list write }
          remove: { options: { -f --force: +destroy } }
      init: { does: write, operands: write, options: { -b --initial-branch: value, --template: value +write-lasting } }
      bisect: { commands: { run: { operands: command }, log: nothing } }
      difftool mergetool: { options: { -x --extcmd: shell } }
      archive: { does: write, always: contents, operands: revision, options: { -o --output: write, --remote: repository, --exec: shell } }
      format-patch: { does: write, options: { -c -C: flag, -o --output-directory --output: write } }
      bundle: { does: write, commands: { create: { operands: write value } } }
      maintenance: { commands: { start register: write-lasting } }
      config:
        does: write-lasting
        bare: nothing
        options:
          -l --list --get --get-all --get-regexp --get-urlmatch: =nothing
          --unset --unset-all --remove-section --rename-section -e --edit: +write-lasting
          -f --file: read
          --global --system: global
          --type --default: value
        commands:
          get list: nothing
          edit unset remove-section rename-section: write-lasting
          &harmless user.name user.email color.* advice.* pull.rebase pull.ff init.defaultBranch core.autocrlf core.filemode commit.gpgsign push.autoSetupRemote rerere.enabled fetch.prune:
            { does: write, bare: nothing }
          set: { commands: { *harmless : write } }
          "*": { bare: nothing }
      remote:
        does: write-lasting
        bare: nothing
        commands: { get-url: nothing, show update prune set-head: fetch }
      fetch pull ls-remote:
        {
          does: fetch,
          operands: repository value,
          options: { --depth --deepen --filter -j --jobs -X -s --strategy --sort: value },
        }
      clone:
        does: fetch
        operands: repository write
        options:
          {
            -b --branch --depth --filter -o --origin -j --jobs --reference: value,
            -c --config: git-setting,
            -u: shell,
            --template: value +write-lasting,
          }
      submodule:
        bare: nothing
        commands:
          status summary: nothing
          update: { does: fetch, options: { -f --force: +destroy } }
          add: { does: install, operands: repository write, options: { -b --branch --name: value } }
          set-url: write-lasting
          deinit: { options: { -f --force: +destroy } }
          foreach: { operands: shell-words }
      push:
        does: push
        operands: remote refspec
        options:
          -f --force --force-if-includes --mirror -d --delete --prune: +force-push
          --force-with-lease: value attached +force-push
          -n --dry-run: =fetch
          --no-dry-run: +push
          --repo: remote first
          -o --push-option: value
          --exec: shell
      send-pack http-push: { does: push, operands: remote refspec, options: { -f --force --mirror: +force-push, --exec: shell } }
      subtree:
        {
          options: { -P --prefix -m: value },
          commands:
            { push: { does: push, operands: remote refspec }, add pull: { does: fetch, operands: repository value } },
        }
      lfs: { commands: { push: { does: push, operands: remote value }, install: write-lasting, pull fetch: fetch, migrate: { commands: { import export: destroy } } } }
      flow: &flow
        verbs:
          publish: push
          finish: { options: { -p --push --pushproduction --pushdevelop --pushtag: +publish, -m --message: value } }
          delete: { options: { -r --remote -f --force: +destroy } }
      town: &town { options: { --dry-run: =exec }, commands: { sync: { does: push, options: { --no-push: =fetch } }, propose: pull-request, ship: merge, delete: destroy } }
      svn p4: { commands: { dcommit submit: push } }
      send-email imap-send daemon instaweb: send
      credential credential-*: read-credentials
  svn:
    options: { -m --message: value }
    commands:
      commit ci import: push
      delete del remove rm copy cp move mv mkdir: { verbs: { "*://* ^/*": push } }
      checkout co export: { does: fetch, operands: repository write }
      revert: { options: { -R --recursive: +destroy } }
  hg sl:
    commands:
      push: push
      clone checkout co: { does: fetch, operands: repository write }
      purge strip: destroy
      revert: { options: { -a --all: +destroy, -n --dry-run: =exec } }
      update up goto: { options: { -C --clean: +destroy } }
      remove rm forget: exec
  jj:
    {
      commands: { git: { commands: { push: push, fetch: fetch, clone: { does: fetch, operands: repository write } } } },
    }
  bfg git-filter-repo: destroy
  git-push git-send-pack git-http-push: { does: push, operands: remote refspec, options: { -f --force: +force-push } }
  gt: { commands: { submit ss: pull-request, merge: merge } }
  pre-commit prek lefthook husky:
    { commands: { install init: write-lasting, try-repo: { operands: repository value } } }
  b4: { commands: { send: { does: send, options: { -d --dry-run: =exec, -o --output-dir: write =exec } }, ty: { options: { -S --send-email: +send } } } }
  stg: { commands: { email: { commands: { send: send } }, mail: send } }
  git-flow: *flow
  git-town: *town
  # Version tools that push the commit and tag which they make.
  tbump: { does: publish, bare: exec, options: { --dry-run --no-push --only-patch: =exec }, commands: { init current-version: exec } }
  bumpp: { does: publish, options: { --no-push: =exec } }
  bumpver: { options: { --push: +publish, -d --dry: =exec } }
  cog: { commands: { bump: { does: publish, options: { -d --dry-run: =exec } } } }
  release-plz release-please: { commands: { release github-release: publish, release-pr: pull-request }, options: { --dry-run: =exec } }
