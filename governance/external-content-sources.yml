# The classes of content. A source comes from the tool that produced the content, never from the content.
#   Tier 1: sealed and scanned, and never sent to a remote detector
#   Tier 2: sealed and scanned
#   Tier 3: sealed, scanned and sanitised
sources:
  - { name: user-upload, trust_tier: 1, description: Files that the user mentioned or attached }
  - { name: git-stash, trust_tier: 1, description: The user's own stashed changes }
  - { name: native-tool, trust_tier: 2, description: "Files, shell commands, git and databases" }
  - { name: mcp-tool, trust_tier: 2, description: Replies from MCP servers }
  - { name: subagent, trust_tier: 2, description: What another agent reports }
  - { name: scheduler, trust_tier: 2, description: Prompts that were stored to run later }
  - { name: web-fetch, trust_tier: 3, description: "Web pages, searches and API replies, also through curl or gh" }
  - { name: rag, trust_tier: 3, description: Retrieved documents }
  - { name: shannon-mcp, trust_tier: 3, description: Scan results from the Shannon MCP server }
  - { name: pentagi-mcp, trust_tier: 3, description: Scan results from the PentAGI MCP server }
  - { name: pentest-ai-mcp, trust_tier: 3, description: Scan results from the pentest-ai MCP server }

# MCP server name: source. Other servers are `mcp-tool`.
mcp_servers:
  shannon: shannon-mcp
  shannon-mcp: shannon-mcp
  pentagi: pentagi-mcp
  pentagi-mcp: pentagi-mcp
  pentest-ai: pentest-ai-mcp
  pentest-ai-mcp: pentest-ai-mcp
