# A program without a row passes unless its arguments hold a remote address, a credential file or a destructive verb.
# Each line is words separated by spaces.
unknown_programs:
  # Also as the start of `delete-bucket` or `dropAll`, and as a part of `db:drop`.
  destructive_verbs:
    - delete del destroy drop purge wipe erase nuke truncate terminate teardown obliterate shred expunge
    - rm rmdir remove prune reset flush flushall flushdb forget revoke decommission deprovision force-delete
  destructive_options:
    - --delete --delete-all --destroy --drop --drop-all --purge --wipe --erase --nuke --truncate
  # After one of these, a bare name is a host.
  host_options:
    - -h --host --hostname --server --servers --remote --endpoint --url --addr --address --broker --brokers
    - --bootstrap-server --target --dest --destination --to --upload --connect --proxy --registry host server
  # In `name:port` and `name:path`, these endings make the name a host. Those that files have, such as .sh, are left out.
  host_endings:
    - com net org edu gov io co dev app ai cloud xyz info biz me tv site online tech top link live run page us uk eu de
    - fr nl ch se no fi dk it es ru cn jp kr br au nz ca internal corp lan intra example invalid onion
  # What follows one of these is a name or a pattern.
  harmless_verbs:
    - test tests spec bench lint check search find grep query list ls show get describe explain help man doc docs
    - generate gen g new scaffold build compile complete completion
  # Their operands are never verbs.
  takes_any_word:
    - pytest py.test unittest jest vitest mocha ava tap rspec phpunit pest ctest bats behave cucumber tox nox
    - tldr info pydoc perldoc ri ast-grep sg fzf ugrep codespell cspell figlet cowsay say notify-send logger
  # With or without a row: they type text into a terminal, or keep it to run later.
  relays:
    - tmux tmate byobu screen zellij wezterm kitty kitten dtach abduco xdotool ydotool wtype dotool xte xvkbd cliclick osascript expect
    - xterm gnome-terminal konsole alacritty ghostty foot wt qdbus crontab at batch systemd-run launchctl schtasks pueue tsp
    - git:config
  # Their values are text or patterns.
  text_options:
    - -m -k --message --msg --title --description --comment --subject --text --label --grep --filter --match --pattern
    - --testnamepattern --exclude --ignore --ignore-pattern --skip --author --email --homepage --license
  # They hand a file to the program as its own configuration.
  loading_options:
    - --env-file --envfile --env-path --dotenv --dotenv-path --ssl-keyfile --keyfile --tls-key --ssl-key -keystore --keystore --ks
  dry_runs: [--dry-run --dryrun --dry-run=true --dry_run --what-if -whatif --noop --pretend]
  local_schemes: [file sqlite sqlite3 unix http+unix npipe duckdb memory vscode]
