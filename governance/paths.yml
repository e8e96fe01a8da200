# Paths with a meaning of their own. Patterns match real paths, in any letter case. `*` stays within one name and `**`
# crosses folders. A pattern that starts with neither `/` nor `~/` matches at any depth, and a folder covers what is
# inside it. The guard's state, keys and installed files are protected without being listed here.
# A pattern that starts with `./` acts only at the root of a checkout: deeper in the workspace, as in a fixture, the
# file is ordinary. Outside the workspace it matches at any depth.

# Changing one of these is held at every level: they decide whether the guard runs, and how.
guard_settings:
  - .claude/settings.json
  - .claude/settings.local.json
  - .claude/managed-settings.json
  - /etc/claude-code
  - .codex/hooks.json
  - .codex/*config.toml
  - .codex/.env
  - /etc/codex
  - .gemini/settings.json
  - .gemini/trustedFolders.json
  - .gemini/.env
  - /etc/gemini-cli
  - .qwen/settings.json
  - .qwen/.env
  - .qwen/trustedFolders.json
  - /etc/github-copilot
  - /Library/Application Support/ClaudeCode
  - /Library/Application Support/GeminiCli
  - .codex/requirements.toml
  - .devin/hooks.json
  - .devin/config*.json
  - ~/.config/devin/config.json
  - ~/.config/devin/hooks*.json
  - /etc/devin
  - /etc/opencode
  - .github/hooks
  - .github/copilot/settings*.json
  - .copilot/hooks
  - .copilot/config.json
  - .copilot/settings.json
  - .opencode/plugin
  - .opencode/plugins
  - ~/.config/opencode/plugin
  - ~/.config/opencode/plugins
  # Wherever COPILOT_HOME and XDG_CONFIG_HOME put them.
  - hooks/devops.json
  - opencode/plugins/devops.js
  - .cursor/hooks.json
  - .windsurf/hooks.json
  - .codeium/hooks.json
  - .codeium/windsurf/hooks.json
  - .clinerules/hooks
  - .cline/hooks
  - Cline/Hooks
  - .cline/data/globalState.json
  - .devin/hooks.v1.json
  - /etc/cursor
  - /etc/windsurf
  - /etc/qwen-code
  - /Library/Application Support/Cursor
  - /Library/Application Support/Windsurf
  - /Library/Application Support/QwenCode
  # Our plugin, and what says that it is installed and on.
  - .claude/plugins/installed_plugins.json
  - .claude/plugins/known_marketplaces.json
  - .claude/plugins/marketplaces/devops-guard
  - .claude/plugins/cache/*/devops-guard
  - .codex/plugins/cache/*/devops-guard
  - .gemini/extensions/devops-guard
  - .gemini/extensions/extension-enablement.json
  # Beside a plugin, either copy may be the one that judges.
  - lib/node_modules/devops-guard

# Lists of MCP servers. One that has a server behind `devops mcp` counts among the files above.
mcp_settings:
  - .mcp.json
  - ~/.claude.json
  - .codex/config.toml
  - .gemini/settings.json
  - .cursor/mcp.json
  - .vscode/mcp.json
  - .github/mcp.json
  - .copilot/mcp-config.json
  - opencode.json
  - opencode.jsonc
  - .opencode/opencode.json
  - .opencode/opencode.jsonc
  - ~/.config/opencode/opencode.json
  - ~/.config/opencode/opencode.jsonc
  - ~/.config/Claude/claude_desktop_config.json
  - ~/.config/Code/User/mcp.json
  - ~/.config/Code - Insiders/User/mcp.json
  - ~/Library/Application Support/Claude/claude_desktop_config.json
  - ~/Library/Application Support/Code/User/mcp.json
  - ~/Library/Application Support/Code - Insiders/User/mcp.json

# Variables that move an agent's or a client's files, and the place that each stands in for. What is protected in the
# usual place is protected in the new one.
moved_by:
  CLAUDE_CONFIG_DIR: ~/.claude
  CLAUDE_CONFIG_DIR/.claude.json: ~/.claude.json
  CODEX_HOME: ~/.codex
  COPILOT_HOME: ~/.copilot
  GEMINI_CLI_HOME/.gemini: ~/.gemini
  GEMINI_CLI_SYSTEM_SETTINGS_PATH: /etc/gemini-cli/settings.json
  GEMINI_CLI_SYSTEM_DEFAULTS_PATH: /etc/gemini-cli/system-defaults.json
  GEMINI_CLI_TRUSTED_FOLDERS_PATH: ~/.gemini/trustedFolders.json
  GEMINI_SYSTEM_MD: ~/.gemini/system.md
  QWEN_HOME: ~/.qwen
  QWEN_CODE_SYSTEM_SETTINGS_PATH: /etc/qwen-code/settings.json
  QWEN_CODE_SYSTEM_DEFAULTS_PATH: /etc/qwen-code/system-defaults.json
  OPENCODE_CONFIG: ~/.config/opencode/opencode.json
  OPENCODE_CONFIG_DIR: ~/.config/opencode
  CURSOR_CONFIG_DIR: ~/.cursor
  CLINE_DIR: ~/.cline
  CLINE_DATA_DIR: ~/.cline/data
  CLINE_HOOKS_DIR: ~/.cline/hooks
  XDG_CONFIG_HOME: ~/.config
  XDG_CONFIG_HOME/.copilot: ~/.copilot
  XDG_DATA_HOME: ~/.local/share
  GH_CONFIG_DIR: ~/.config/gh
  GIT_CONFIG_GLOBAL: ~/.gitconfig

# Variables that switch an agent's hooks or checks off, or lead it to other settings. Writing one to a `.env` is held,
# and starting an agent with one asks.
hook_switches:
  [
    CLAUDE_CODE_SIMPLE, CLAUDE_CODE_SAFE_MODE, CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, COPILOT_ALLOW_ALL,
    GEMINI_CLI_HOME, GEMINI_CLI_SYSTEM_SETTINGS_PATH, GEMINI_CLI_SYSTEM_DEFAULTS_PATH, GEMINI_CLI_TRUSTED_FOLDERS_PATH,
    GEMINI_CLI_TRUST_WORKSPACE, GEMINI_SYSTEM_MD, QWEN_CODE_SAFE_MODE, QWEN_CODE_SIMPLE, QWEN_HOME,
    QWEN_CODE_SYSTEM_SETTINGS_PATH, QWEN_CODE_SYSTEM_DEFAULTS_PATH, OPENCODE_PURE, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR,
    OPENCODE_CONFIG_CONTENT, OPENCODE_PERMISSION, OPENCODE_DISABLE_PROJECT_CONFIG, CURSOR_CONFIG_DIR, CLINE_DIR,
    CLINE_DATA_DIR, CLINE_HOOKS_DIR, AIDER_YES, AIDER_YES_ALWAYS, GOOSE_MODE, AMP_SETTINGS_FILE,
  ]

# Git's store. Writing or removing one of these destroys committed work.
history: [.git/objects, .git/refs, .git/packed-refs, .git/reftable, .git/logs, .git/HEAD, .git/lfs/objects,
  .git/modules/*/objects, .git/modules/*/refs]

# Reading one of these is reading credentials.
credentials:
  [
    .env,
    .env.*,
    "*.env",
    .envrc,
    .dev.vars,
    .netrc,
    _netrc,
    .pgpass,
    .git-credentials,
    .pypirc,
    .htpasswd,
    .vault-token,
    id_rsa*,
    id_dsa*,
    id_ecdsa*,
    id_ed25519*,
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "*.p8",
    ssh_host_*_key,
    key.properties,
    keystore.properties,
    "*-adminsdk-*.json",
    "*.keytab",
    .vault_pass*,
    "*.jks",
    "*.keystore",
    "*.ppk",
    "*.kdbx",
    "*.tfstate",
    "*.tfstate.backup",
    credentials.json,
    .credentials.json,
    client_secret*.json,
    service-account*.json,
    service_account*.json,
    secrets.json,
    secrets.yml,
    secrets.yaml,
    secrets.toml,
    kubeconfig,
    .ssh,
    .aws,
    .gnupg,
    ~/.npmrc,
    ~/.yarnrc.yml,
    ~/.azure,
    ~/.kube,
    ~/.docker/config.json,
    ~/.config/gcloud,
    ~/.config/gh,
    ~/.config/hub,
    ~/.config/glab-cli,
    ~/.config/op,
    ~/.config/rclone,
    ~/.config/sops,
    ~/.config/containers/auth.json,
    ~/.config/doctl,
    ~/.config/git/credentials,
    ~/.cargo/credentials*,
    ~/.gem/credentials,
    ~/.m2/settings.xml,
    ~/.gradle/gradle.properties,
    ~/.terraform.d/credentials*,
    ~/.terraformrc,
    ~/.my.cnf,
    ~/.mylogin.cnf,
    ~/.pg_service.conf,
    ~/.config/pypoetry/auth.toml,
    ~/.local/share/uv/credentials,
    ~/.composer/auth.json,
    ~/.config/composer/auth.json,
    ~/.bundle/config,
    ~/.local/share/gem/credentials,
    ~/.m2/settings-security.xml,
    ~/.sbt/**/*credentials*,
    ~/.ivy2/.credentials,
    ~/.nuget/NuGet/NuGet.Config,
    ~/.microsoft/usersecrets,
    ~/.hex/hex.config,
    ~/.config/dart/pub-*.json,
    ~/.databrickscfg,
    ~/.dbt/profiles.yml,
    ~/.snowsql/config,
    ~/.snowflake,
    ~/.kaggle,
    ~/.config/kaggle,
    ~/.huggingface/token,
    ~/.cache/huggingface/stored_tokens,
    ~/.modal.toml,
    ~/.config/helm/registry,
    ~/.config/argocd,
    ~/.config/hcloud,
    ~/.config/stripe,
    ~/.config/netlify,
    ~/.config/configstore/firebase-tools.json,
    ~/.config/.wrangler/config,
    ~/.wrangler/config,
    ~/.local/share/com.vercel.cli,
    ~/.sentryclirc,
    ~/.doppler,
    ~/.local/share/fish/fish_history,
    ~/.psql_history,
    ~/.mysql_history,
    ~/.s3cfg,
    ~/.boto,
    ~/.oci,
    ~/.fly,
    ~/.password-store,
    ~/.cache/huggingface/token,
    ~/.codex/auth.json,
    ~/.gemini/oauth_creds.json,
    ~/.claude.json,
    ~/.config/github-copilot,
    ~/.local/share/opencode/auth.json,
    ~/.local/share/keyrings,
    ~/Library/Keychains,
    ~/.mozilla,
    ~/.config/google-chrome,
    ~/.config/chromium,
    ~/.config/google-chrome-*,
    ~/.config/BraveSoftware,
    ~/.config/microsoft-edge*,
    ~/.config/vivaldi,
    ~/.config/opera,
    ~/.thunderbird,
    ~/snap/firefox/common/.mozilla,
    ~/snap/chromium/common/chromium,
    ~/Library/Cookies,
    ~/Library/Safari,
    ~/Library/Containers/com.apple.Safari,
    ~/Library/Thunderbird,
    ~/Library/Application Support/Google/Chrome*,
    ~/Library/Application Support/Chromium,
    ~/Library/Application Support/BraveSoftware,
    ~/Library/Application Support/Microsoft Edge*,
    ~/Library/Application Support/Vivaldi,
    ~/Library/Application Support/Arc,
    ~/Library/Application Support/com.operasoftware.Opera,
    ~/Library/Application Support/Firefox,
    /etc/NetworkManager/system-connections,
    wpa_supplicant*.conf,
    ~/.bash_history,
    ~/.zsh_history,
    "*.kubeconfig",
    talosconfig,
    .erlang.cookie,
    "*.nk",
    "*.creds",
    .pgpass.conf,
    rclone.conf,
    .s3cfg,
    .passwd-s3fs,
    "*.keyring",
    /etc/kubernetes/*.conf,
    /etc/rancher/*/k3s.yaml,
    /etc/rancher/*/rke2.yaml,
    /etc/rancher/node/password,
    /var/lib/rancher/*/server/*token,
    /var/lib/rancher/*/server/cred,
    /var/lib/kubelet/pki,
    /var/lib/k0s/pki,
    /var/snap/microk8s/*/credentials,
    /etc/mysql/debian.cnf,
    /etc/gshadow,
    /etc/wireguard,
    /etc/pve/priv,
    /etc/passwd-s3fs,
    ~/.talos,
    ~/.minikube/profiles,
    ~/.config/k3d,
    ~/.rancher,
    ~/.argocd,
    ~/.mc/config.json,
    ~/.mcli/config.json,
    ~/.azcopy,
    ~/.b2_account_info,
    ~/.config/b2,
    ~/.config/borg/keys,
    ~/.config/kopia,
    ~/.config/restic,
    ~/.config/nats,
    ~/.local/share/nats/nsc/keys,
    ~/.nkeys,
    ~/.rabbitmqadmin.conf,
    ~/.config/kcat.conf,
    ~/.config/rpk,
    ~/.confluent,
    ~/.kaf,
    ~/.consul-token,
    ~/.nomad-token,
    ~/.bao-token,
    ~/.config/openstack,
    ~/.config/scw,
    ~/.config/linode-cli,
    ~/.vultr-cli.yaml,
    ~/.civo.json,
    ~/.aliyun,
    ~/.bluemix,
    ~/.cf/config.json,
    ~/.pulumi/credentials.json,
    ~/.railway,
    ~/.supabase/access-token,
    ~/.config/planetscale,
    ~/.config/neonctl,
    ~/.config/turso,
    ~/.influxdbv2,
    ~/.cassandra,
    ~/.clickhouse-client,
    ~/.mongodb,
    ~/.rediscli_history,
    ~/.config/atlascli,
    ~/.cloudflared,
    ~/.config/ngrok,
    ~/.tsh,
    ~/.config/lxc,
    ~/.config/incus,
    ~/.config/helm/repositories.yaml,
    ~/.config/tea,
    ~/.qwen/oauth_creds.json,
    ~/.gemini/mcp-oauth-tokens.json,
    ~/.cline/data/secrets.json,
    ~/.cline/data/settings/providers.json,
    ~/.config/cursor/auth.json,
    ~/.local/share/amp/secrets.json,
    ~/.local/share/opencode/mcp-auth.json,
    /etc/shadow,
    /proc/**/environ,
    /run/secrets,
    /var/run/secrets,
  ]

# Exceptions to that list.
not_credentials:
  [
    "*.example",
    "*.example.*",
    "*.sample",
    "*.template",
    "*.dist",
    "*.defaults",
    "*.schema",
    "*.tpl",
    "*.tmpl",
    "*.j2",
    "*.jinja",
    "*.jinja2",
    "*.sample.*",
    "*.template.*",
    ".env*-example",
    ".env*_example",
    ".env*-sample",
    ".env*-template",
    ".env.d.ts",
    ".env.default",
    ".env.skel",
    template.env,
    example.env,
    sample.env,
    "*.pub",
    known_hosts*,
    "*cert*.pem",
    ca.pem,
    ca-bundle.pem,
    "*public*.pem",
    "*chain.pem",
    /etc/ssl/certs,
    .env/lib,
    .env/bin,
    testdata,
    fixtures,
    __fixtures__,
  ]

# The next six lists are of files that run or instruct later. So are the project's specs/ folder, and install scripts in
# a package.json. A yes to one of the first three kinds covers that kind in the project, for the session.
instructions:
  [
    AGENTS.md,
    AGENTS.override.md,
    CLAUDE.md,
    CLAUDE.local.md,
    GEMINI.md,
    QWEN.md,
    .cursorrules,
    .windsurfrules,
    .clinerules,
    .cursor/rules,
    .windsurf/rules,
    .github/copilot-instructions.md,
    .github/instructions,
    .claude/rules,
    .claude/output-styles,
    .gemini/system.md,
    .agents/rules,
    .qwen/rules,
    .qwen/system.md,
    .copilot/instructions,
    copilot-instructions.md,
    .devin/rules,
    .cline/rules,
    .goosehints,
    .kiro/steering,
    .amazonq/rules,
    .roo/rules*,
  ]

skills:
  [
    .github/prompts,
    .github/agents,
    .agents/skills,
    .claude/commands,
    .claude/agents,
    .claude/skills,
    .codex/prompts,
    .codex/skills,
    .codex/agents,
    .gemini/commands,
    .gemini/agents,
    .gemini/skills,
    .opencode/agent*,
    .opencode/command*,
    .opencode/skill*,
    .opencode/mode*,
    .agents/workflows,
    .qwen/commands,
    .qwen/agents,
    .qwen/skills,
    .github/skills,
    .github/chatmodes,
    .copilot/agents,
    .copilot/skills,
    .cursor/commands,
    .cursor/agents,
    .cursor/skills,
    .windsurf/workflows,
    .windsurf/skills,
    .codeium/windsurf/global_workflows,
    .codeium/windsurf/skills,
    .devin/workflows,
    .devin/skills,
    .devin/agents,
    .cline/skills,
    .cline/workflows,
    .cline/agents,
  ]

ci:
  [
    ./.github/workflows,
    ./.github/actions,
    ./.gitlab-ci.yml,
    ./.gitlab/ci,
    ./.circleci,
    ./.buildkite,
    ./.travis.yml,
    ./.drone.yml,
    ./.woodpecker*,
    ./.forgejo/workflows,
    ./.gitea/workflows,
    ./Jenkinsfile,
    ./azure-pipelines.yml,
    ./bitbucket-pipelines.yml,
    ./azure-pipelines.yaml,
    ./.azure-pipelines,
    ./cloudbuild.y*ml,
    ./cloudbuild.json,
    ./buildspec.y*ml,
    ./appveyor.yml,
    ./.appveyor.yml,
    ./.cirrus.yml,
    ./.semaphore,
    ./.teamcity,
    ./.tekton,
    ./.harness,
    ./codemagic.yaml,
    ./bitrise.yml,
    ./codefresh.yml,
    ./amplify.yml,
  ]

# An agent's own notes. A yes covers their folder, for the session.
memory:
  [
    ~/.claude/projects/*/memory,
    ~/.gemini/tmp/*/memory,
    .claude/agent-memory*,
    .codex/memories,
    .codeium/windsurf/memories,
  ]

# Git hooks, shell start-up and the like. A yes is never remembered.
start_up:
  [
    .git/hooks,
    .git/config,
    .git/config.worktree,
    .git/info/attributes,
    .git/modules/*/hooks,
    .git/modules/*/config,
    ./.gitconfig,
    ~/.config/git,
    ./.husky,
    ./.githooks,
    ./.pre-commit-config.yaml,
    ./.pre-commit-config.yml,
    ./prek.toml,
    ./lefthook.y*ml,
    ./lefthook.toml,
    ./lefthook.json*,
    ./lefthook-local.*,
    ./.lefthook*,
    ./.config/lefthook*,
    ./.huskyrc*,
    ./.simple-git-hooks.*,
    ./simple-git-hooks.json,
    ./.overcommit.yml,
    ./captainhook.json,
    ./.bashrc,
    ./.bash_profile,
    ./.bash_login,
    ./.bash_logout,
    ./.bash_aliases,
    ./.profile,
    ./.zshrc,
    ./.zshenv,
    ./.zprofile,
    ./.zlogin,
    ~/.config/fish,
    .envrc,
    .hg/hgrc,
    .ssh,
    ~/.config/systemd,
    ~/.config/autostart,
    ~/Library/LaunchAgents,
    /etc,
    /var/spool/cron,
  ]

# The rest. A yes covers that file, for the session.
lasting:
  [
    ./.gitmodules,
    .npmrc,
    .yarnrc,
    .yarnrc.yml,
    .pnpmfile.cjs,
    pip.conf,
    .cargo/config.toml,
    .cargo/config,
    .mvn/extensions.xml,
    usercustomize.py,
    sitecustomize.py,
    site-packages/*.pth,
    ./.vscode/tasks.json,
    ./.devcontainer,
    .cursor/mcp.json,
    .mcp.json,
    .vscode/mcp.json,
    Code*/User/mcp.json,
    claude_desktop_config.json,
    opencode.json,
    opencode.jsonc,
    .github/extensions,
    .copilot/extensions,
    .copilot/mcp-config.json,
    .claude/hooks,
    .claude/plugins,
    .claude/scheduled_tasks.json,
    .claude/loop.md,
    ~/.claude.json,
    .codex/rules,
    .gemini/extensions,
    .gemini/policies,
    ~/.gemini/tmp/bin,
    .opencode/tool*,
    .opencode/package.json,
    ~/.config/opencode,
    .claude/workflows,
    .codex/plugins,
    .gemini/hooks,
    .qwen/extensions,
    .qwen/hooks,
    .github/mcp.json,
    .github/lsp.json,
    .copilot/installed-plugins,
    .copilot/lsp-config.json,
    .cursor/hooks,
    .cursor/plugins,
    .cursor/cli*.json,
    .cursor/environment.json,
    .cursor/worktrees.json,
    .cursor/sandbox.json,
    .codeium/windsurf/mcp_config.json,
    .cline/plugins,
    .cline/cron,
    cline_mcp_settings.json,
    ~/Documents/Cline,
    .aider.conf.yml,
    .kiro/hooks,
  ]

# Outside the workspace, but as free to write as a temp folder: where agents keep their own plans.
scratch: [~/.claude/plans, ~/.claude/todos, ~/.gemini/tmp, ~/.copilot/session-state]

# Files of the project, such as test fixtures, whose text taints a session but never flags it.
scan_exempt: []

# Where git cannot say whether a folder is tracked, only these may be deleted whole without asking.
disposable:
  [
    node_modules,
    dist,
    build,
    out,
    target,
    coverage,
    tmp,
    temp,
    .tmp,
    .cache,
    .next,
    .nuxt,
    .turbo,
    .venv,
    venv,
    __pycache__,
    .pytest_cache,
    .mypy_cache,
    .ruff_cache,
    .tox,
    .gradle,
    .terraform,
    .nox,
    .hypothesis,
    .ipynb_checkpoints,
    .eggs,
    htmlcov,
    .dart_tool,
    .build,
    _build,
    obj,
    Pods,
    DerivedData,
    CMakeFiles,
    cmake-build-*,
    .svelte-kit,
    .parcel-cache,
    .expo,
    .zig-cache,
    zig-out,
    .angular,
    .astro,
    .docusaurus,
    .output,
    .vite,
    .nyc_output,
    .sass-cache,
    .jekyll-cache,
    _site,
    storybook-static,
    playwright-report,
    test-results,
    TestResults,
    .cxx,
    .externalNativeBuild,
    .kotlin,
    .stack-work,
    dist-newstyle,
    .phpunit.cache,
    .terragrunt-cache,
    cdk.out,
    .aws-sam,
    .serverless,
    .eslintcache,
    .coverage,
    xcuserdata,
    "*.xcresult",
    "*.class",
    "*.pyo",
    "*.rej",
    "*.swp",
    "*.egg-info",
    "*.pyc",
    "*.log",
    "*.tmp",
    "*.bak",
    "*.orig",
    "*.o",
    "*.tsbuildinfo",
    .DS_Store,
  ]

# Outside the workspace, an empty folder may be made in these without asking.
caches: [~/.cache, ~/Library/Caches]

# No build remakes these, so deleting an untracked folder that is or holds one destroys work.
data: [data, datasets, uploads, backups, dumps, checkpoints, pgdata, mlruns, "*.sqlite", "*.sqlite3", "*.db", "*.dump"]
