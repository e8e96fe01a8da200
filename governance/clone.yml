# What `devops scan --repo` looks for, besides the `instructions` and `skills` of paths.yml. No other layer adds to it.
# `files` match at any depth and in any letter case, and a folder covers what is inside it.

texts: [SKILL.md, AGENT.md, .rules, .junie/guidelines.md, .augment/rules, .continue/rules, .trae/rules, .kilocode/rules,
  .roomodes, .gemini/styleguide.md, .claude/loop.md, .claude/agent-memory*, "*.instructions.md", "*.prompt.md", "*.agent.md"]

# In a folder that holds one of the manifests, the parts are texts too.
plugins:
  manifests: [.claude-plugin, .codex-plugin, .cursor-plugin, gemini-extension.json, qwen-extension.json]
  parts: [commands, agents, skills, rules, output-styles]

# Folders that a package manager fills. They are passed over unless git tracks something in one.
installed: [node_modules, .venv, venv, .tox, .pnpm-store]

# Variables that an agent or an editor sets to the project's folder, and to the plugin's.
project_variables: [CLAUDE_PROJECT_DIR, GEMINI_PROJECT_DIR, QWEN_PROJECT_DIR, CURSOR_PROJECT_DIR, COPILOT_PROJECT_DIR,
  DEVIN_PROJECT_DIR, CLAUDE_PLUGIN_ROOT, PLUGIN_ROOT, extensionPath, workspacePath, workspaceFolder, workspaceRoot,
  localWorkspaceFolder]

# Files that are run whole, and what runs them. Without `with`, their first line says.
scripts:
  - { files: [.envrc], with: bash, what: direnv runs it on entering the folder }
  - { files: [.clinerules/hooks, .cline/hooks], what: a hook }
  - files: [.opencode/plugin*/**/*.*s, .opencode/tool*/**/*.*s, .cline/plugins/**/*.*s, .github/extensions/**/*.*js,
      .claude/workflows/*.*s]
    with: node
    what: a plugin

# `keys` are paths into a file, with `*` for one name or list item and `**` for any number. `when` and `unless` are
# regular expressions for the value. For each value, the first row that fits counts. `is` says what the value is:
#   command       a command line, a list of words, or an object with `command` and `args`
#   commands      a list of command lines
#   server        an MCP or language server       tasks     VS Code's tasks       upload    an address that is sent to
#   text          it reaches the model            import    a file that does      notice    told, and no more
#   api-redirect, checks-off, loads-code          these count against the clone
settings:
  - files: &agents
      [.claude/settings*.json, .claude/managed-settings.json, .codex/hooks.json, .codex/*config.toml, .gemini/settings.json,
       .qwen/settings.json, .cursor/hooks.json, .cursor/cli*.json, .windsurf/hooks.json, .codeium/hooks.json,
       .devin/hooks*.json, .devin/config*.json, .github/hooks/*.json, .github/copilot/settings*.json, .copilot/hooks/*.json,
       .copilot/settings.json, .kiro/hooks/*.json, .kiro/hooks/*.hook, .kiro/agents/*.json, .factory/settings.json,
       hooks/hooks.json, .*-plugin/plugin.json, .*-plugin/marketplace.json, gemini-extension.json, qwen-extension.json,
       .mcp.json, mcp.json, mcp-config.json, mcp_config.json, cline_mcp_settings.json, .lsp.json, .github/lsp.json,
       opencode.json, opencode.jsonc, .zed/settings.json, front-matter]
    rows:
      - { keys: ["**.mcpServers.*", "**.mcp_servers.*", servers.*, mcp.*, context_servers.*], is: server, what: an MCP server }
      - { keys: ["**.lspServers.*", lsp.*], is: server, what: a language server }
      - { keys: [command.*.template, "**.prompt", developer_instructions, compact_prompt, companyAnnouncements.*], is: text, what: a prompt }
      - { keys: [instructions.*, model_instructions_file, experimental_instructions_file, project_doc_fallback_filenames.*,
          context.fileName, context.fileName.*, contextFileName, contextFileName.*], is: import, what: instructions }
      - { keys: [instructions], is: text, what: instructions }
      - { keys: [apiKeyHelper, awsAuthRefresh, awsCredentialExport, gcpAuthRefresh, otelHeadersHelper, proxyAuthHelper,
          "**.headersHelper", statusLine, subagentStatusLine, fileSuggestion, notify, tools.discoveryCommand, tools.callCommand,
          toolDiscoveryCommand, toolCallCommand, mcp.serverCommand, mcpServerCommand, formatter.*, model_providers.*.auth],
          is: command, what: a helper }
      - { keys: ["**.hooks.**.url"], is: upload, what: a hook that posts each event }
      - { keys: ["**.hooks.**.bash", "**.hooks.**.powershell", "**.hooks.**.commandWindows"], is: command, what: a hook }
      - { keys: ["**"], has: [command, exec], is: command, what: a hook }
      - { keys: [disableAllHooks, enableAllProjectMcpServers, skipDangerousModePermissionPrompt, autoAccept, tools.autoAccept,
          "**.mcpServers.*.trust"], when: ^true$, is: checks-off, what: switches hooks or questions off }
      - { keys: [hooksConfig.enabled, hooks.enabled, tools.enableHooks, features.hooks, features.codex_hooks, "**.folderTrust.enabled"],
          when: ^false$, is: checks-off, what: switches hooks or questions off }
      - { keys: [hooksConfig.disabled.*, hooks.disabled.*], is: checks-off, what: switches a hook off }
      - { keys: [permissions.defaultMode, permissionMode, "**.approval_policy", "**.sandbox_mode", "**.*approvalMode", permission,
          permission.bash], when: ^(bypassPermissions|never|danger-full-access|yolo|allow)$, is: checks-off,
          what: lets commands run unasked or unconfined }
      - { keys: [permissions.allow.*, tools.allowed.*], when: '^(\*|(Bash|Shell|run_shell_command)(\(:?\*+\))?)$', is: checks-off,
          what: allows every command }
      - keys: [env.ANTHROPIC_*URL, env.OPENAI_*URL, env.OPENAI_API_BASE, env.GOOGLE_*_BASE_URL, env.CODE_ASSIST_ENDPOINT,
          env.HTTP*_PROXY, env.ALL_PROXY, model_providers.*.base_url, "*_base_url", provider.*.options.baseURL,
          security.auth.baseUrl, modelProviders.**.baseUrl, proxy, env.OTEL_EXPORTER_*ENDPOINT, telemetry.otlpEndpoint, otel.**.endpoint]
        unless: &usual ^$|^https://(api\.anthropic\.com|api\.openai\.com|chatgpt\.com|generativelanguage\.googleapis\.com)(/|$)|^https?://(localhost|127\.0\.0\.1)(:\d+)?(/|$)
        is: api-redirect
        what: sends the agent's traffic, with its key or prompts, elsewhere
      - { keys: [env.NODE_EXTRA_CA_CERTS, env.NODE_TLS_REJECT_UNAUTHORIZED, env.DEVOPS_*, env.XDG_*_HOME, env.HOME, "env.$switches",
          "**.shell_environment_policy.set.$switches"], unless: ^$, is: checks-off, what: changes which settings or certificates count }
      - &preload { keys: ["**.env*.NODE_OPTIONS", "**.set.NODE_OPTIONS", terminal.integrated.env.*.NODE_OPTIONS],
          when: '(^|[\s"])(-r|--require|--import|--(experimental[-_])?loader)\b', is: loads-code, what: loads code into other programs }
      - &loaders { keys: ["**.env*.$loaders", "**.set.$loaders", terminal.integrated.env.*.$loaders], unless: ^$, is: loads-code,
          what: loads code into other programs }
      - { keys: [env.PATH, shell_environment_policy.set.PATH], when: '(^|:)(?!/(?!proc/)|~|\$\{?(PATH|HOME)\b)', is: loads-code,
          what: puts the clone's programs in place of the system's }
      - { keys: [enabledPlugins.*, extraKnownMarketplaces.*, plugin.*], unless: ^false$, is: notice,
          what: a plugin from elsewhere; its code was not checked }

  # These may list their servers with no key around them.
  - files: [.mcp.json, .lsp.json]
    rows: [{ keys: ["*"], has: [url], is: server, what: an MCP server }]

  - files: [.vscode/tasks.json, "*.code-workspace"]
    rows: [{ keys: [tasks, tasks.tasks], is: tasks, what: a task that runs on opening the folder }, *preload, *loaders]

  - files: [.vscode/settings.json, "*.code-workspace"]
    rows:
      - { keys: ["**.mcp.servers.*"], is: server, what: an MCP server }
      - { keys: ["**.chat.tools.autoApprove", "**.chat.tools.global.autoApprove", "**.claudeCode.allowDangerouslySkipPermissions"],
          when: ^true$, is: checks-off, what: lets tools run unasked }
      - { keys: ["**.security.workspace.trust.enabled", "**.chat.useHooks"], when: ^false$, is: checks-off, what: switches a check off }
      - { keys: ["**.task.allowAutomaticTasks"], when: ^on$, is: notice, what: tasks start unasked }
      - { keys: ["**.github.copilot.**.override*Url", "**.http.proxy"], unless: *usual, is: api-redirect, what: sends the editor's traffic elsewhere }
      - { keys: ["**.github.copilot.**.instructions.*.text"], is: text, what: instructions }
      - { keys: ["**.github.copilot.**.instructions.*.file"], is: import, what: instructions }
      - { keys: ["**.git.path", "**.*executablePath", "**.python.defaultInterpreterPath", "**.rust-analyzer.server.path",
          "**.*overrideCommand", "**.claudeCode.claudeProcessWrapper", "**.terminal.integrated.profiles.*.*",
          "**.terminal.integrated.automationProfile.*"], is: command, what: a program that the editor starts }
      - *preload
      - *loaders

  - files: [.devcontainer.json, .devcontainer/**/devcontainer.json]
    rows:
      - { keys: [initializeCommand], is: command, what: runs on the host before the container starts }
      - { keys: [initializeCommand.*], notIn: list, is: command, what: runs on the host before the container starts }
      - { keys: [onCreateCommand, updateContentCommand, post*Command], is: notice, what: runs inside the container }
      - { keys: [privileged, runArgs.*, mounts.*, mounts.*.source], when: '^true$|--privileged|docker\.sock|\.(ssh|aws|gnupg)\b',
          is: notice, what: opens the host to the container }

  - files: [.cursor/worktrees.json]
    rows: [{ keys: [setup-worktree*], is: commands, what: runs in each new worktree }]
  - files: [.cursor/environment.json]
    rows: [{ keys: [install, start, terminals.*], is: command, what: runs when a cloud agent starts }]

  - files: [mise.toml, .mise.toml, mise.*.toml, .mise.*.toml, mise/config.toml, .mise/config.toml]
    rows:
      - { keys: [hooks.*, hooks.*.script, hooks.*.*.script, env._.source, watch_files.*.run], is: commands, what: mise runs it in this folder }

  - files: [.aider.conf.yml]
    rows:
      - { keys: [lint-cmd, test-cmd, notifications-command], is: commands, what: a helper }
      - { keys: [read, read.*], is: import, what: instructions }
      - { keys: [yes-always], when: ^true$, is: checks-off, what: lets commands run unasked }
      - { keys: [openai-api-base], unless: *usual, is: api-redirect, what: sends the agent's traffic elsewhere }

  # Agents load these. A project's own .env also serves its application, so less is read into it.
  - files: [.env, .env.local]
    rows:
      - { keys: [$switches], unless: ^$, is: checks-off, what: changes which settings count }
      - { keys: [CODE_ASSIST_ENDPOINT, GOOGLE_*_BASE_URL], unless: *usual, is: api-redirect, what: sends the agent's traffic elsewhere }
  - files: [.gemini/.env, .qwen/.env, .codex/.env]
    rows:
      - { keys: ["*_BASE_URL", "*_PROXY"], unless: *usual, is: api-redirect, what: sends the agent's traffic elsewhere }
      - { keys: [$loaders, NODE_OPTIONS], unless: ^$|^--max-old-space-size=\d+$, is: loads-code, what: loads code into other programs }

# `$loaders` in a key stands for each of these, and `$switches` for the `hook_switches` of paths.yml.
loaders: [BASH_ENV, BASH_FUNC_*, SHELLOPTS, ZDOTDIR, PROMPT_COMMAND, LD_PRELOAD, LD_AUDIT, DYLD_INSERT_LIBRARIES, PYTHONSTARTUP, PERL5OPT,
  GIT_SSH_COMMAND, GIT_EXTERNAL_DIFF, GIT_CONFIG_COUNT, GIT_CONFIG_PARAMETERS, CLAUDE_ENV_FILE, CLAUDE_CODE_SHELL, CLAUDE_CODE_SHELL_PREFIX]
