# Everyday utilities, the operating system and secret stores. ../programs.yml explains the format.
programs:
  devops devops-guard: { reader: devops }

  # Read-only, but for the options and operands that say otherwise.
  "true false : test [ sleep seq expr factor yes wait exit return break continue shift getopts let shopt umask ulimit times dirs": nothing
  whoami id groups who w users uname arch nproc uptime free vm_stat sw_vers lscpu lsblk lsb_release getconf locale tty clear tput cal: nothing
  pgrep pidof pstree lsof netstat top df type whereis whatis apropos help tr col: nothing
  echo: { does: nothing, prints: arguments }
  printf: { does: nothing, prints: arguments, options: { -v: value +exec } }
  pwd: { does: nothing, prints: folder }
  dirname: { does: nothing, prints: dirname }
  basename: { does: nothing, prints: basename }
  which: { does: nothing, prints: program }
  realpath readlink:
    { does: nothing, operands: list, prints: arguments, options: { --relative-to --relative-base: value } }
  ps:
    does: nothing
    options: { -o -O -p -u -U -g -G -t -C --sort --pid --ppid: value, -E: +read-credentials }
    verbs: { e ew eww ewww axe auxe auxew auxeww auxwwe axeww: read-credentials }
  ss: { does: nothing, options: { -K --kill: +exec, -D --diag: write } }
  date:
    {
      does: nothing,
      options:
        {
          -d --date -v: value,
          -I: value attached,
          -r --reference: list,
          -f --file: read,
          -s --set: value +write-outside,
        },
    }
  hostname: { does: write-outside, bare: nothing, options: { -F --file: read +write-outside } }
  man: { does: nothing, options: { -P --pager: shell, -H --html: shell attached +exec, -C --config-file: read +exec } }
  history: { does: read-credentials }
  ls dir vdir eza exa lsd:
    { does: nothing, operands: list, prints: paths, options: { -I --ignore --hide --sort --time-style: value } }
  stat du:
    {
      does: nothing,
      operands: list,
      options: { --format --printf -d --max-depth --exclude: value, --files0-from: read },
    }
  tree: { does: nothing, operands: list, options: { -L -I -P: value, -o: write, -R: +write, --fromfile: +exec } }
  file: { does: nothing, operands: list, options: { -f --files-from -m --magic-file: read, -C --compile: +write } }
  wc cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum:
    { does: nothing, operands: list, options: { --files0-from: read } }
  cat: { does: nothing, operands: read, prints: input }
  rev tac zcat gzcat bzcat xzcat zstdcat nl od hexdump hd strings fold fmt expand unexpand column paste join comm cmp pr tsort more readelf otool size:
    { does: nothing, operands: read }
  nm objdump: { does: nothing, operands: read, options: { --plugin: value +exec } }
  head tail: { does: nothing, operands: read, prints: input, options: { -n --lines -c --bytes --pid: value } }
  cut: { does: nothing, operands: read, options: { -d --delimiter -f --fields -c --characters -b --bytes: value } }
  less:
    {
      does: nothing,
      operands: read,
      options:
        { -o -O --log-file --LOG-FILE: write, -k --lesskey-file --lesskey-src --lesskey-content: value +exec, +*: escape },
    }
  bat batcat:
    { does: nothing, operands: read, options: { -l --language -r --line-range --style: value, --pager: shell } }
  base64 base32 basenc: { does: nothing, operands: read, options: { -w --wrap -b: value, -o --output: write } }
  iconv: { does: nothing, operands: read, options: { -f -t --from-code --to-code: value, -o --output: write } }
  xxd: { does: nothing, operands: read write, options: { -l -s -c -g -o -n: value, -ps: flag } }
  uniq: { does: nothing, operands: read write, prints: input, options: { -f -s -w: value } }
  sort shuf:
    does: nothing
    operands: read
    prints: input
    options:
      {
        -k --key -t --field-separator -S: value,
        -o --output -T --temporary-directory: write,
        --compress-program: shell,
        --files0-from --random-source: read,
      }
  diff colordiff diff3:
    {
      does: nothing,
      operands: read,
      options:
        {
          -x --exclude -I -U -C -W -L --label: value,
          --from-file --to-file: read,
          --diff-program: shell,
          -r --recursive: recursive,
        },
    }
  grep egrep fgrep zgrep ggrep:
    does: nothing
    operands: value read
    options:
      -e --regexp: value first
      -f --file: read first
      -A -B -C -m -d -D --after-context --before-context --context --max-count --exclude --exclude-dir --label: value
      --include: filter
      -r -R --recursive --dereference-recursive: recursive
  rg ag ack:
    does: nothing
    operands: value read
    options:
      -e --regexp: value first
      -f --file: read first
      --files --type-list: first
      -A -B -C -m -M -t -T -j -r -E -d --type --type-not --type-add --context --after-context --before-context: value
      --max-count --max-depth --max-columns --max-filesize --replace --sort --sortr --color --colors --encoding --ignore-file --pre-glob: value
      -g --glob --iglob: filter
      --pre --pager --hostname-bin: shell +exec
      --hidden -u --unrestricted: recursive
  find gfind: { does: nothing, reader: find, prints: paths }
  xargs gxargs: { does: nothing, reader: xargs }
  fd fdfind:
    does: nothing
    operands: value list
    prints: paths
    options:
      {
        -e --extension -t --type -E --exclude -d --max-depth -S --size: value,
        -x --exec -X --exec-batch: command +exec,
      }
  sed gsed:
    does: nothing
    operands: sed-script read
    options:
      {
        -e --expression: sed-script first,
        -f --file: read first +exec,
        -i -I --in-place: value attached in-place,
        -l --line-length: value,
      }
  awk gawk mawk nawk:
    does: nothing
    operands: awk-script read
    options:
      -F -v --field-separator --assign: value
      -e --source: awk-script first
      -f --file -E --exec: read first +exec
      -i --include: value in-place
      -l --load: value +exec
      -o -p -d --pretty-print --profile --dump-variables: write attached +write
  jq gojq jaq:
    does: nothing
    operands: value read
    options:
      { -f --from-file: read first, --arg --argjson: value pair, --slurpfile --rawfile: read pair, --indent -L: value, -i --in-place: in-place }
    verbs: { env $ENV env.* $ENV.*: read-credentials }
  yq:
    {
      does: nothing,
      operands: expression read,
      commands: { e eval ea eval-all: { operands: expression read } },
      options: { -i --inplace --in-place: in-place, -o -p -I --output-format: value, -s --split-exp: value +write },
    }
  cloc tokei scc: { does: exec, operands: list }
  printenv: { does: nothing, bare: read-credentials, operands: variable }

  # Change files.
  touch: { does: nothing, operands: write, options: { -d --date -t: value, -r --reference: list } }
  mkdir mkfifo: { does: nothing, operands: new-folder, options: { -m --mode: value } }
  mktemp: { does: write, prints: temp, options: { -p: write, --tmpdir: write attached, --suffix: value } }
  tee sponge: { does: nothing, operands: write, prints: input }
  # truncate and shred have no --recursive: it is added where a search hands them every file.
  truncate: { does: write, operands: delete, options: { -s --size: value, -r --reference: list, --recursive: recursive } }
  rm unlink: { does: write, operands: delete, options: { -r -R --recursive: recursive } }
  rmdir: { does: write, operands: delete }
  rimraf trash trash-put del-cli: { does: write, operands: delete, always: recursive }
  shred srm:
    { does: write, operands: delete, options: { -n -s --iterations --size: value, -r -R -f -u --recursive: recursive } }
  cp gcp:
    {
      does: write,
      operands: source,
      last: destination,
      options: { -t --target-directory: destination, -S --suffix: value, -r -R -a --recursive --archive: recursive, -l --link: links, -s --symbolic-link: links symbolic },
    }
  install:
    {
      does: write,
      operands: source,
      last: destination,
      options:
        {
          -t --target-directory -d --directory: destination,
          -m --mode -o --owner -g --group: value,
          --strip-program: shell,
        },
    }
  plutil:
    does: nothing
    operands: read
    options:
      -replace -insert -remove -convert -create: value in-place
      -extract -bool -integer -float -string -date -data -xml -json: value
      -o: write
  ditto: { does: write, operands: source, last: destination }
  mv gmv:
    {
      does: write,
      operands: move,
      last: destination,
      options: { -t --target-directory: destination, -S --suffix: value },
    }
  ln link:
    does: write
    always: links
    operands: link
    last: destination
    options: { -t --target-directory: destination, -S --suffix: value, -s --symbolic: symbolic, -r --relative: flag }
  chmod:
    {
      does: write,
      operands: value write,
      options: { -x -w -r: first, --reference: list first, -R --recursive: recursive },
    }
  chown chgrp chflags:
    { does: write, operands: value write, options: { --reference: list first, -R --recursive: recursive } }
  chattr setfacl xattr dos2unix unix2dos rename ed ex vi vim nvim nano emacs:
    { does: exec, operands: write, options: { -m: value, -c --cmd --eval +*: escape } }
  sdiff: { does: nothing, operands: read, options: { -o --output: write, --diff-program: shell, -w -I: value } }
  cpio pax: { does: write, options: { -F --file -O: write, -I -E: read, --rsh-command: shell, -D --directory: write } }
  ar: { does: write, operands: value write read }
  sd: { does: nothing, operands: value value write }
  dd: { does: nothing, operands: dd-operand }
  split csplit: { does: write, operands: read write, options: { -b -l -n -a -C: value, --filter: shell } }
  patch:
    {
      does: write,
      operands: write patch,
      stdin: patch,
      options: { -p -F: value, -i --input: patch, -o --output -r: write, -d --directory: write, --dry-run: =nothing },
    }
  apply_patch applypatch: { does: write, operands: patch, stdin: patch }
  gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd:
    { does: write, operands: read, always: rewrites, options: { -o: write =write, -S --suffix -T --threads: value, -c --stdout --to-stdout -l --list -t --test: =nothing } }
  tar gtar bsdtar:
    does: write
    operands: read
    options:
      -t --list: =nothing
      -c --create -r --append -u --update: recursive +write
      -x --extract --get --delete: +write
      -f --file: source
      -cf -czf -cvf -czvf -cvzf -zcf -zcvf -cjf -cJf -caf: destination recursive +write
      -C --directory: cwd
      -T --files-from -X --exclude-from: read
      --exclude --strip-components --transform --owner --group --mtime: value
      --index-file --volno-file -g --listed-incremental: write
      -I --use-compress-program --to-command -F --info-script --new-volume-script --rsh-command --rmt-command: shell +exec
      --checkpoint-action: setting +unresolved
      exec: shell
      -P --absolute-names: +write-outside
      --remove-files: +destroy
    commands:
      cf czf cvf czvf cvzf cjf cJf caf zcf zcvf cfz cfv cfzv cfvz cfj cfJ cpf czpf cpzf cjvf cvjf cJvf jcf jcvf rf rvf uf uvf: { operands: destination read }
      tf tzf tvf tzvf ztvf tjf tJf: { does: nothing, operands: source value }
      xf xzf xvf xzvf xvzf xjf xJf zxf zxvf: { operands: source value, options: { -C --directory: write } }
  zip:
    {
      does: write,
      operands: write read,
      options: { -r --recurse-paths: recursive, -x -i -P: value, -TT --unzip-command: shell, -O --out --output-file -lf --logfile-path -b --temp-path: write, -m --move: +destroy },
    }
  unzip zipinfo: { does: write, operands: read value, options: { -d: write, -P -x: value, -l -p -t -Z: =nothing } }
  7z 7za 7zz: { does: write, operands: value write read, options: { -o: write attached } }
  shutdown reboot halt poweroff: destroy
  diskutil: { does: destroy, commands: { list info: nothing } }

  # Outlive the session.
  crontab: { does: write-lasting, options: { -l: =nothing, -u: value, -r -e: +write-lasting } }
  whenever:
    options: { -i --update-crontab -w --write-crontab -c --clear-crontab: +write-lasting, -s --set -f --load-file -u --user -r --roles: value }
  at batch systemd-run schtasks update-rc.d chkconfig update-alternatives chsh visudo setx: write-lasting
  useradd usermod userdel adduser groupadd passwd chpasswd dscl iptables nft ufw pfctl csrutil spctl update-ca-certificates: write-lasting
  systemctl:
    does: write-lasting
    bare: nothing
    options: { -t --type -p --property -n --state: value, -H --host: host }
    commands: { status show cat list-* is-*: nothing, show-environment: read-credentials }
  service: { does: write-outside, verbs: { status: nothing } }
  launchctl:
    {
      does: write-lasting,
      commands: { list print print-disabled: nothing, getenv: { does: nothing, operands: variable } },
    }
  journalctl dmesg: { does: exec, options: { --vacuum-time --vacuum-size --vacuum-files: value +destroy } }
  defaults: { does: write-lasting, commands: { read read-type domains find: nothing } }
  reg: { does: write-lasting, commands: { query: nothing } }
  sysctl: { does: exec, options: { -w --write -p --load: +write-outside }, verbs: { "*=*": write-outside } }
  pm2: { commands: { startup unstartup save dump: write-lasting, deploy: deploy, install module:install: install, env: read-credentials, link: send } }
  loginctl: { commands: { enable-linger disable-linger attach: write-lasting, terminate-* kill-*: write-outside } }
  rc-update sysrc: { does: write-lasting, bare: exec, options: { -a -n: =exec }, commands: { show: exec } }
  gsettings dconf: { commands: { set write load reset reset-recursively: write-lasting } }
  xdg-settings xdg-mime: { commands: { set default install uninstall: write-lasting } }
  hostnamectl timedatectl localectl: { commands: { set-*: write-lasting } }
  networksetup scutil: { options: { -set* -create* -remove* -add* --set: +write-lasting } }
  firewall-cmd: { options: { --add-* --remove-* --set-* --runtime-to-permanent: +write-lasting } }
  nmcli:
    options: { -s --show-secrets: +read-credentials, -f --fields -g --get-values: value }
    verbs: { show-password: read-credentials, add modify mod edit delete del import clone connect hotspot: write-lasting }
  wg: { commands: { showconf: read-credentials, show: { verbs: { private-key preshared-keys dump: read-credentials } }, set setconf addconf syncconf: write-outside } }
  mount umount: { does: write-outside, bare: nothing }

  # Hold secrets.
  security:
    {
      does: write-lasting,
      commands:
        { find-*-password dump-keychain export: read-credentials, find-identity find-certificate list-keychains: exec },
    }
  systemd-creds ejson berglas credstash vlt dcli rbw: read-credentials
  dotenvx: { commands: { run: { operands: command, options: { -f --env-file -e: value } }, get decrypt keypair: read-credentials } }
  secret-tool keyring kwallet-query pass gopass op bw lpass keepassxc-cli keyctl: read-credentials
  chamber aws-vault: { does: read-credentials, commands: { exec: { operands: value command } } }
  envchain: { does: read-credentials, operands: value command }
  infisical: { does: read-credentials, commands: { run: { operands: command } } }
  doppler:
    {
      does: read-credentials,
      commands:
        { run: { does: exec, operands: command, options: { --command: shell, -p -c --project --config: value } } },
    }
  vault bao:
    { does: read-credentials, commands: { status version path-help: fetch, server: exec }, verbs: { put write delete destroy patch enable disable revoke seal: deploy } }
  sops: { does: read-credentials, options: { -e --encrypt: =write }, commands: { encrypt: write } }
  age: { operands: read, options: { -o --output: write, -r -R: value, -i --identity: read } }
  gpg gpg2:
    operands: read
    options:
      -o --output: write
      -r --recipient -u --local-user --keyid-format: value
      --export-secret-keys --export-secret-key --export-secret-subkeys -d --decrypt: +read-credentials
      --keyserver: host
      --send-keys: +send
      --import --recv-keys: +write-outside
      --delete-secret-keys: +destroy
  ssh-keygen:
    options: { -f: write, -t -b -C -N -P -E -F -I -n -O -V -m -a: value, -lf -lvf: read, -y: +read-credentials, -R: value +write-outside }
  ssh-add: { does: read-credentials, options: { -l -L: =nothing } }
  git-credential-* docker-credential-*: read-credentials
  pbcopy xclip xsel wl-copy:
    { operands: read, options: { -selection -sel: value, -o -out --output: +read-credentials } }
  pbpaste wl-paste: read-credentials

variables:
  LANG LANGUAGE LC_* TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM CI DEBUG VERBOSE NODE_ENV RUST_LOG RUST_BACKTRACE: value
  GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_NOSYSTEM GH_PROMPT_DISABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE: value
  GIT_SSH GIT_SSH_COMMAND GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_ASKPASS GIT_EXTERNAL_DIFF GIT_PROXY_COMMAND SSH_ASKPASS SUDO_ASKPASS: shell
  PAGER MANPAGER GH_PAGER AWS_PAGER BAT_PAGER EDITOR VISUAL GH_EDITOR BROWSER PROMPT_COMMAND RSYNC_RSH RUSTC_WRAPPER: shell
  HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy NPM_CONFIG_REGISTRY npm_config_registry YARN_REGISTRY YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY: url
  PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL AWS_ENDPOINT_URL: url
  CARGO_REGISTRIES_*_INDEX CARGO_HTTP_PROXY RUSTUP_DIST_SERVER PUB_HOSTED_URL HF_ENDPOINT: url
  GOPROXY GOSUMDB DOCKER_HOST CONTAINER_HOST BUILDKIT_HOST COREPACK_NPM_REGISTRY: urls +exec
  GH_BROWSER GIT_DIFFTOOL_EXTCMD SYSTEMD_PAGER SYSTEMD_EDITOR KUBE_EDITOR KUBECTL_EXTERNAL_DIFF PSQL_PAGER SUDO_EDITOR RUSTC_WORKSPACE_WRAPPER: shell
  CARGO_TARGET_*_RUNNER BORG_PASSCOMMAND RESTIC_PASSWORD_COMMAND npm_config_script_shell: shell
  BORG_RSH CVS_RSH SVN_SSH: remote-shell
  SSLKEYLOGFILE GIT_INDEX_FILE: write
  TAR_OPTIONS MANOPT: +unresolved
  GH_HOST GITLAB_HOST: host
  GH_REPO: forge-repo
  PGHOST PGDATABASE MYSQL_HOST: database
  PATH HOME SHELL JAVA_HOME ANDROID_HOME ANDROID_SDK_ROOT GOPATH GOROOT GOFLAGS CARGO_HOME VIRTUAL_ENV CONDA_PREFIX: +exec
  DOTNET_ROOT DEVELOPER_DIR SDKROOT RAILS_ENV APP_ENV NVM_DIR CUDA_HOME CUDA_VISIBLE_DEVICES DISPLAY: +exec
  LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV BASH_FUNC_* ZDOTDIR LESSOPEN LESSCLOSE PERL5DB: +unresolved
  GIT_CONFIG_COUNT GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_* GIT_CONFIG_PARAMETERS GIT_EXEC_PATH GIT_TEMPLATE_DIR: +unresolved
