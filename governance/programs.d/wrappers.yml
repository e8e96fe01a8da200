# Shells, and programs that run another command. ../programs.yml explains the format.
programs:
  sh bash rbash zsh rzsh dash ksh ksh93 mksh oksh yash posh ash hush fish csh tcsh:
    does: nothing
    language: shell
    stdin: code
    operands: script
    options:
      -c --command: code first
      -o -O +o +O --emulate: value
      +e +x +u +v +f +h +m +a +B +H +C: flag
      --init-command: shell +unresolved
      --rcfile --init-file: script +exec
      -s: first
      -i: +exec
      -n: =nothing
  env genv:
    does: nothing
    reader: env
    bare: read-credentials
    operands: command
    options: { -u --unset -a --argv0 -P -L -U: value, -C --chdir: cwd, -S --split-string: shell-words first }

  # Builtins of bash and zsh that do not change the shell's variables or folder.
  print: { does: nothing, prints: arguments, options: { -z -s -S: +unresolved } }
  jobs: { does: nothing, options: { -x: command } }
  whence where pushln rehash bindkey zparseopts integer float limit unlimit unsetopt: nothing
  compgen complete: { does: nothing, options: { -C -F: shell, -W -A -G -P -S -X -o: value } }
  enable: { options: { -f: value +unresolved } }
  fc: { does: unresolved, options: { -e: shell, -l: =read-credentials } }
  emulate: { does: nothing, options: { -c: shell, -o: value +unresolved } }
  sched: { does: unresolved, bare: nothing, operands: value shell-words }
  zpty: { does: unresolved, operands: value shell-words }
  zmodload:
    does: unresolved
    bare: nothing
    commands: { zsh/datetime zsh/mathfunc zsh/stat zsh/zutil zsh/pcre zsh/regex: { does: nothing, commands: { "*": unresolved } } }
  autoload: { does: unresolved, commands: { colors compinit is-at-least: { does: exec, commands: { "*": unresolved } } } }
  zstyle: { options: { -e: +unresolved } }
  functions: { does: nothing, options: { -c -M -u -U: +unresolved } }
  zargs zmv zle zregexparse ztcp zsocket zftp sysopen syswrite zf_* add-zsh-hook: unresolved

  # Run another command.
  command: { does: nothing, operands: command, options: { -v -V: value first } }
  "builtin nohup gnohup setsid unbuffer chronic busybox toybox noglob nocorrect coproc cross-env - !":
    { does: nothing, operands: command }
  repeat: { does: nothing, operands: value command }
  caffeinate: { does: nothing, operands: command, options: { -t -w: value } }
  exec: { does: nothing, operands: command, options: { -a: value } }
  time gtime: { does: nothing, operands: command, options: { -f --format: value, -o --output: write } }
  timeout gtimeout: { does: nothing, operands: value command, options: { -k --kill-after -s --signal: value } }
  nice gnice ionice stdbuf gstdbuf:
    does: nothing
    operands: command
    options: { -n --adjustment -c --class --classdata -i --input -o --output -e --error: value }
  taskset: { does: nothing, operands: value command, options: { -p --pid: +exec } }
  chrt:
    does: nothing
    operands: value command
    options: { -p --pid: +exec, -T -P -D --sched-runtime --sched-period --sched-deadline: value }
  prlimit choom uclampset setpriv runcon eatmydata nocache ifne cpulimit trickle taskpolicy sandbox-exec systemd-inhibit systemd-cat rlwrap daemonize setlock:
    does: exec
    operands: command
    options:
      -n -m -M -p -l -t -u -r -f --pid --adjust --reuid --regid --ruid --rgid --euid --egid --groups: value
      --inh-caps --ambient-caps --bounding-set --securebits --pdeathsig --selinux-label --apparmor-profile: value
  sudo doas pkexec run0:
    does: exec
    operands: command
    options:
      -u --user -g --group -p --prompt -C --close-from -h --host -r --role -t --type -T --command-timeout -U --other-user -a: value
      -D --chdir -R --chroot: cwd
      -e --edit: write
      -v --validate: =exec
    language: shell
    stdin: code
  sudoedit: { does: write, operands: write }
  su runuser:
    does: exec
    language: shell
    stdin: code
    operands: value command
    options:
      -c --command --session-command: shell
      -u --user: value first
      -s --shell -g --group -G --supp-group -w --whitelist-environment: value
    commands: { "-": { operands: value command } }
  sg newgrp: { does: exec, language: shell, stdin: code, operands: value shell-words, options: { -c: shell } }
  chroot:
    { does: exec, language: shell, stdin: code, operands: value command, options: { --userspec --groups: value } }
  gosu su-exec setarch faketime setuidgid envdir logsave: { does: exec, operands: value command }
  unshare:
    does: exec
    language: shell
    stdin: code
    operands: command
    options:
      -S --setuid -G --setgid --map-user --map-group --map-users --map-groups --propagation --setgroups --monotonic --boottime: value
      -w --wd -R --root: cwd
  nsenter:
    does: exec
    language: shell
    stdin: code
    operands: command
    options: { -t --target -S --setuid -G --setgid: value, -W --wdns: cwd }
  firejail fakeroot valgrind proxychains proxychains4 torsocks dbus-run-session linux32 linux64:
    { does: exec, operands: command, options: { -f -i -s --config-file: value } }
  strace ltrace:
    does: exec
    operands: command
    options: { -e -p -s -u -E -P -a -b -I -O -S -U -X --attach --user --env --trace-path: value, -o --output: write }
  perf samply rr:
    options: { -e --event -p --pid -F --freq -r --repeat --call-graph: value, -o --output: write }
    commands: { stat record trace: { operands: command } }
  gdb lldb: { options: { -p: value, -ex -iex --eval-command -o --one-line: escape, --args: command } }
  ccache sccache heaptrack numactl bear scan-build: { operands: command }
  xvfb-run: { does: exec, operands: command, options: { -s --server-args -n --server-num -f -e: value } }
  watch: { does: nothing, operands: shell-words, options: { -n --interval -q --equexit: value, -x --exec: command } }
  watchexec entr:
    { does: exec, operands: shell-words, options: { -e --exts -w --watch -i --ignore -f --filter: value } }
  flock:
    does: write
    operands: list command
    options: { -w --wait --timeout -E --conflict-exit-code: value, -c --command: shell }
  script:
    does: write
    language: shell
    stdin: code
    operands: write command
    options:
      -c --command: shell
      -E --echo -m --logging-format -o --output-limit: value
      -I --log-in -O --log-out -B --log-io -T --log-timing: write
  parallel:
    does: exec
    reader: parallel
    operands: shell-words
    options:
      -j --jobs -P -n -N -L --max-args --colsep --delay --timeout --retries --halt --tagstring --load --memfree --env: value
      -I --rpl --arg-sep --arg-file-sep -d --delimiter: value +unresolved
      -a --arg-file: read
      --joblog --results: write
      --workdir --wd: cwd
      -S --sshlogin: host +send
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
  devbox: { commands: { run: { operands: command }, shellenv: { prints: setup }, add: install } }
  opam luarocks starship zoxide: { commands: { env path init: { prints: setup } } }
  asdf pyenv rbenv nodenv goenv jenv fnm nvm volta sdk:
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

variables:
  NULLCMD READNULLCMD FCEDIT: shell
  BASH_ALIASES BASH_CMDS aliases galiases saliases functions commands fpath FPATH module_path: +unresolved
