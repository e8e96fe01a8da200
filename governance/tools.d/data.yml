# Databases, memory, documentation and the web.
servers:
  # @modelcontextprotocol/server-postgres, postgres-mcp and mcp-server-sqlite
  - names: ["*postgres*", "*sqlite*", pg]
    any_name: true
    arguments: { sql: sql }
    tools:
      - { does: query, names: query, with: sql }
      - does: query
        names: [execute_sql, explain_query, read_query, write_query, create_table, analyze_query_indexes]
        with: [sql, query, queries]
        arguments: { query: sql, queries: sql }
      - { does: remote-read, names: [analyze_db_health, analyze_workload_indexes] }

  # @modelcontextprotocol/server-memory
  - names: "*memory*"
    any_name: true
    arguments: { entities: text, relations: text, observations: text, deletions: text, entityNames: text, names: text }
    tools:
      - { does: remote-read, names: [read_graph, search_nodes, open_nodes] }
      - does: memory
        names: [create_entities, create_relations, add_observations, delete_observations, delete_relations]
        with: [entities, relations, observations, deletions]
      - { does: destroy, names: delete_entities }

  # @modelcontextprotocol/server-sequential-thinking
  - names: "*thinking*"
    any_name: true
    local: true
    arguments: { thought: text, branchId: value }
    tools:
      - { does: bookkeeping, names: [sequentialthinking, sequential_thinking], with: thought }

  # @upstash/context7-mcp
  - names: "*context7*"
    any_name: true
    arguments: { libraryName: value, libraryId: value, context7CompatibleLibraryID: value }
    tools:
      - { does: remote-read, names: [resolve-library-id, query-docs, get-library-docs] }

  # mcp-server-fetch, context-mode and Exa
  - names: [fetch, "*context_mode*", "*exa"]
    any_name: true
    arguments: { url: url, urls: url, requests.url: url }
    tools:
      - does: fetch
        names: [fetch, fetch_and_index, ctx_fetch_and_index, crawling_exa, web_fetch_exa]
        with: [url, urls, requests]
        arguments: { source: value }
