# Paths with a meaning of their own. Patterns match real paths, in any letter case. `*` stays within one name and `**`
# crosses folders. A pattern that starts with neither `/` nor `~/` matches at any depth, and a folder covers what is
# inside it. The guard's state, keys and installed files are protected without being listed here.

# Changing one of these is held at every level: they decide whether the guard runs, and how.
guard_settings:
  - .claude/settings.json
  - .claude/settings.local.json
  - .claude/managed-settings.json
  - /etc/claude-code
  - .codex/hooks.json
  - .codex/config.toml
  - .gemini/settings.json
  - .qwen/settings.json
  - .github/hooks
  - .github/copilot/settings*.json
  - .copilot/hooks
  - .copilot/config.json
  - .copilot/settings.json
  - .opencode/plugin
  - .opencode/plugins
  - ~/.config/opencode/plugin
  - ~/.config/opencode/plugins
  - .cursor/hooks.json
  - .windsurf/hooks.json
  - .codeium/hooks.json
  - .codeium/windsurf/hooks.json
  - .clinerules/hooks
  - .cline/hooks
  - Cline/Hooks
