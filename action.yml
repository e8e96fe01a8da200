name: devops guard
description: Guards a coding agent against prompt injection, and fails the job if one of its calls was stopped
inputs:
  phase:
    description: '`setup` before the agent runs. `report` after it, with `if: always()`'
    default: setup
  agent:
    description: The agents to wire, with spaces between them
    default: claude-code
  allow:
    description: What the job may do after it has read other people's text. One rule a line
    default: ''
  deny:
    description: What the job may never do. One rule a line
    default: ''
  for:
    description: How long the `allow` rules last
    default: 1h
runs:
  using: composite
  # An input is only ever the value of a variable: in a script's text it would be code.
  steps:
    - name: Install outside the checkout
      if: inputs.phase == 'setup'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install.sh"'
    - name: Wire the hooks, or report
      shell: bash
      env:
        GUARD_PHASE: ${{ inputs.phase }}
        GUARD_AGENT: ${{ inputs.agent }}
        GUARD_ALLOW: ${{ inputs.allow }}
        GUARD_DENY: ${{ inputs.deny }}
        GUARD_FOR: ${{ inputs.for }}
      run: '"$GITHUB_ACTION_PATH/action/phase.sh"'
