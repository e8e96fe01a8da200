# Copy to .github/workflows/. Replace your-org/devops-guard@COMMIT with where you keep the guard, and a full commit id.
name: Triage
on:
  issues:
    types: [opened]
permissions:
  contents: read
  issues: write
jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install the agent
        run: npm install --global @anthropic-ai/claude-code@2.1.358
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Guard the agent
        uses: your-org/devops-guard@COMMIT
        with:
          allow: post ${{ github.repository }}
          for: 15m
      - name: Triage
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          ISSUE: ${{ github.event.issue.number }}
        # The issue's own words stay out of the prompt, where they would count as yours.
        # With these two flags, no hook, variable or MCP server of the checkout is loaded.
        run: >-
          claude -p "Read issue $ISSUE with gh, find the code that it concerns, and reply with your diagnosis."
          --setting-sources user --strict-mcp-config
          --allowedTools Bash,Read,Grep,Glob
      - name: Report what was stopped
        if: always()
        uses: your-org/devops-guard@COMMIT
        with:
          phase: report
