# Shells, and programs that run another command. ../programs.yml explains the format.
programs:
  sh bash zsh dash ksh mksh ash fish csh tcsh:
    does: nothing
    language: shell
    stdin: code
    operands: script
    options: { -c --command: code first, -o -O: value, --rcfile --init-file: read +exec, -s: first, -i: +exec, -n: =nothing }
  env:
    does: nothing
    bare: read-credentials
    operands: command
    options: { -u --unset -a --argv0 -P: value, -C --chdir: cwd, -S --split-string: shell-words first }

  # Run another command.
  command: { does: nothing, operands: command, options: { -v -V: value first } }
  builtin nohup setsid unbuffer chronic caffeinate busybox toybox noglob nocorrect cross-env:
    { does: nothing, operands: command }
  exec: { does: nothing, operands: command, options: { -a: value } }
  time gtime: { does: nothing, operands: command, options: { -f --format: value, -o --output: write } }
  timeout gtimeout: { does: nothing, operands: value command, options: { -k --kill-after -s --signal: value } }
  nice ionice stdbuf: { does: nothing, operands: command, options: { -n --adjustment -c --class -i -o -e: value } }
  taskset chrt: { does: nothing, operands: value command, options: { -p --pid: +exec } }
  sudo doas pkexec run0:
    {
      does: exec,
      operands: command,
      options: { -u --user -g --group -p --prompt -C -h -r -t -T -U: value, -D --chdir: cwd, -e --edit: write },
    }
  sudoedit: { does: write, operands: write }
  su runuser sg:
    {
      does: exec,
      language: shell,
      stdin: code,
      operands: value command,
      options: { -c --command: shell, -u --user: value first, -s --shell -g: value },
    }
  chroot gosu su-exec setarch faketime: { does: exec, operands: value command }
  unshare nsenter firejail fakeroot valgrind proxychains proxychains4 torsocks dbus-run-session:
    { does: exec, operands: command, options: { -t --target: value } }
  strace ltrace: { does: exec, operands: command, options: { -e -p -s -u -E -P: value, -o: write } }
  perf samply rr:
    options: { -e --event -p --pid -F --freq -r --repeat --call-graph: value, -o --output: write }
    commands: { stat record trace: { operands: command } }
  gdb lldb: { options: { -p: value, -ex -iex --eval-command -o --one-line: escape, --args: command } }
  ccache sccache heaptrack numactl bear scan-build: { operands: command }
  xvfb-run: { does: exec, operands: command, options: { -s --server-args -n --server-num -f -e: value } }
  watch: { does: nothing, operands: shell-words, options: { -n --interval: value } }
  watchexec entr:
    { does: exec, operands: shell-words, options: { -e --exts -w --watch -i --ignore -f --filter: value } }
  flock: { does: write, operands: list command, options: { -w --timeout -E: value, -c --command: shell } }
  script: { does: write, operands: write command, options: { -c --command: shell } }
  parallel:
    {
      does: exec,
      operands: shell-words,
      language: shell,
      stdin: code,
      options: { -j --jobs -n -N -I --colsep: value, -a --arg-file: read, -S --sshlogin: host +send },
    }
  hyperfine concurrently:
    {
      does: exec,
      operands: shell,
      options: { -w --warmup -r --runs -n --names -c: value, -p --prepare -s --setup --cleanup: shell },
    }
  dotenv:
    {
      does: exec,
      operands: command,
      options: { -e -f -c -v: value, -p: variable },
      commands: { run: { operands: command }, list get: read-credentials },
    }
  direnv:
    {
      commands:
        {
          exec: { operands: value command },
          allow permit: write-lasting,
          dump: read-credentials,
          hook export: { prints: setup },
          status version: nothing,
        },
    }
  mise rtx:
    options: { -C --cd: cwd, -j --jobs -E --env: value }
    commands:
      exec x: { operands: command, options: { -c --command: shell }, commands: { "*@*": { operands: command } } }
      activate env hook-env: { prints: setup }
      use u: { operands: package, ecosystem: system, options: { -g --global: global } }
      ls list current where which version: nothing
      self-update implode: write-outside
  asdf pyenv rbenv nodenv fnm nvm volta sdk:
    commands:
      exec: { operands: command }
      init env: { prints: setup }
      ls list current which version versions: nothing
      install uninstall plugin: { does: install, options: { -l --list: =exec }, commands: { list: exec } }
      global default alias: write-lasting
  nix:
    {
      options: { -c --command: command },
      commands:
        {
          run: { operands: package-command, ecosystem: system },
          profile: { does: install, commands: { list: nothing } },
          copy: send,
        },
    }
  nix-shell: { options: { --run --command: shell, -p --packages: +install } }
  tmux:
    options: { -t -s -n -L -S -F -x -y: value, -c: cwd }
    commands:
      send-keys send new-session new new-window neww split-window splitw run-shell run respawn-pane pipe-pane popup display-popup:
        { operands: shell }
      ls list-sessions list-windows list-panes has-session: nothing
      show-environment showenv: read-credentials
  screen: { operands: command, options: { -S -p: value }, commands: { stuff: { operands: shell } } }
  ssh-agent: { operands: command, prints: setup }
