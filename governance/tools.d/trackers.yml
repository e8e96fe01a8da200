# Chat, trackers and wikis. Most of their tools say what they do in their names; these rows are for the rest, and say
# which addresses are the service's own. To let a write pass by its target, declare that in your own tools.yml.
servers:
  # @modelcontextprotocol/server-slack, and slack-mcp-server
  - names: "*slack*"
    hosts: slack.com
    tools:
      - { does: unknown, names: "*" }
      - { does: remote-read, names: [conversations_replies, conversations_unreads] }
      - does: remote-write
        names: [slack_post_message, slack_reply_to_thread, slack_add_reaction, conversations_add_message]

  - names: "*linear*"
    hosts: linear.app
    tools:
      - { does: unknown, names: "*" }
      - { does: remote-read, names: extract_images }
      - { does: destroy, names: "delete_*" }

  # mcp-atlassian, and Atlassian's own server
  - names: ["*jira*", "*atlassian*", "*confluence*"]
    hosts: [atlassian.net, atlassian.com]
    tools:
      - { does: unknown, names: "*" }
      - does: remote-read
        names: [jira_get_create_fields, jira_batch_get_changelogs, confluence_check_content_permissions]
      - { does: destroy, names: [jira_delete_issue, confluence_delete_page, confluence_delete_attachment] }
      - does: remote-write
        names: [confluence_upload_attachment, confluence_upload_attachments]
        arguments: { file_path: upload, file_paths: upload }

  - names: "*notion*"
    hosts: [notion.so, notion.com, notion.site]
    tools:
      - { does: unknown, names: "*" }

  # @notionhq/notion-mcp-server names its tools after HTTP's methods. Notion's hosted server puts `notion-` first.
  - names: "*notion*"
    any_name: true
    hosts: [notion.so, notion.com, notion.site]
    tools:
      - does: remote-read
        names: [API-post-search, API-post-database-query, API-query-data-source, "API-retrieve-*", "API-get-*",
                notion-fetch, notion-search]
      - { does: destroy, names: API-delete-a-block }

  # @sentry/mcp-server
  - names: "*sentry*"
    hosts: sentry.io
    tools:
      - { does: unknown, names: "*" }
      - { does: remote-read, names: analyze_issue_with_seer }
