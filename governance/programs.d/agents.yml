# Other coding agents, also under their package names. Their flags can switch our hooks or their own checks off.
programs:
  claude claude-code gemini gemini-cli qwen qwen-code copilot opencode opencode-ai cline aider aider-chat amp goose droid crush auggie cn kilocode kimi vibe openhands interpreter devin: &agent
    always: agent
    options: &agent-options
      --bare --safe-mode --pure --no-hooks --disable-hooks --ignore-user-config: +change-guard-settings
      --settings --setting-sources: value +change-guard-settings
      --dangerously-* --dangerously-skip-permissions --allow-dangerously-* --yolo -y --yes --yes-always --auto --auto-run --auto_run --force: +unresolved
      --allow-all --allow-all-* --trust-all-tools --trust --trust-folder --skip-trust --approve-mcps --no-sandbox: +unresolved
      --auto-approve --auto-approve-all --always-approve --skip-permissions-unsafe --ignore-rules: +unresolved
      --config-dir --data-dir --hooks-dir --settings-file --mcp-config --additional-mcp-config --plugin-dir: value +unresolved
      --permission-mode=bypass* --permission-mode=dangerous --approval-mode=yolo --approval-mode=full-auto: value +unresolved
      --sandbox=danger* --sandbox=disabled --sandbox=false: value +unresolved
      --allowedTools=*Bash --allowedTools=*Bash,* --allowed-tools=*Bash --allowed-tools=*Bash,*: value +unresolved
      --allowedTools=*Bash(?) --allowed-tools=run_shell_command --allow-tool=shell --trust-tools=*execute_bash*: value +unresolved
      -m --model --permission-mode --approval-mode --allowedTools --allowed-tools --allow-tool --trust-tools: value
      --output-format --system-prompt --append-system-prompt --message: value
    commands:
      mcp skills: { does: write-lasting, bare: exec, commands: { list ls get: exec } }
      plugin plugins extension extensions:
        does: write-lasting
        bare: exec
        commands:
          list ls get: exec
          disable uninstall remove rm update upgrade install i add link: &our-plugin
            does: write-lasting
            options: { -a --all: +change-guard-settings, -s --scope: value }
            commands:
              devops-guard devops-guard@*: change-guard-settings
              # Gemini takes several names. Past the second, any could be ours.
              "*":
                does: write-lasting
                commands: { devops-guard: change-guard-settings, "*": { does: write-lasting, commands: { "*": change-guard-settings } } }
          marketplace: { does: write-lasting, commands: { list: exec, remove rm update upgrade: *our-plugin } }
      config features hooks settings: { does: change-guard-settings, bare: exec, commands: { list get: exec } }
      setup-token: read-credentials
  codex:
    <<: *agent
    options:
      <<: *agent-options
      -c --config --disable -s --sandbox -a --ask-for-approval: value
      --disable=*hooks* --config=*hooks* -c=*hooks* --config=features=* -c=features=*: value +change-guard-settings
      -s=danger* -a=never --ask-for-approval=never -c=*approval* --config=*approval*: value +unresolved
      -c=*sandbox* --config=*sandbox* -c=*mcp_servers* --config=*mcp_servers* -c=notify* --config=notify*: value +unresolved
  cursor-agent agent: { <<: *agent, options: { <<: *agent-options, -f: +unresolved, --sandbox: value } }
  q qchat kiro kiro-cli: { <<: *agent, options: { <<: *agent-options, -a: +unresolved } }
