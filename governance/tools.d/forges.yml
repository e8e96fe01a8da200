# Forges. A tool that is not listed is judged by its name, so reads pass and the rest asks.
servers:
  # @modelcontextprotocol/server-gitlab and @zereight/mcp-gitlab
  - names: ["*gitlab*", glab, gl]
    any_name: true
    except: ["*linear*", "*jira*", "*atlassian*", "*sentry*", "*asana*", "*redmine*", "*todoist*", "*plane*"]
    hosts: gitlab.com
    with: project_id
    arguments:
      { project_id: repo, merge_request_iid: item, issue_iid: item, noteable_iid: item, branch: branch,
        branch_name: branch, file_path: repo-path, previous_path: repo-path, files.file_path: repo-path,
        files.previous_path: repo-path, files.content: text, content: text }
    tools:
      - { does: remote-read, names: [get_file_contents, get_file_blame, mr_discussions, my_issues, validate_ci_lint] }
      - does: read-credentials
        names: [get_project_variable, list_project_variables, get_pipeline_variables, "*_pipeline_trigger", list_pipeline_triggers]
      - does: discuss
        names: [create_issue, update_issue, create_note, create_issue_note, update_issue_note, "create_*_emoji_reaction",
                create_merge_request_note, update_merge_request_note, create_merge_request_thread,
                create_merge_request_discussion_note, update_merge_request_discussion_note, resolve_merge_request_thread,
                create_draft_note, update_draft_note, publish_draft_note, bulk_publish_draft_notes]
      - { does: pull-request, names: [create_merge_request, update_merge_request] }
      - { does: post, names: [approve_merge_request, unapprove_merge_request, rebase_merge_request, fork_repository] }
      - { does: post, names: update_merge_request, with: state_event }
      # It would land in another project than the one that `project_id` names.
      - { does: post, names: create_merge_request, with: target_project_id }
      - { does: push, names: [create_or_update_file, push_files, create_branch] }
      - { does: merge, names: merge_merge_request }
      - { does: publish, names: [create_release, update_release, create_tag, create_snippet] }
      - does: deploy
        names: ["create_pipeline*", "retry_pipeline*", "play_pipeline_*", trigger_pipeline, "*create_deployment",
                approve_deployment, create_project_variable, update_project_variable, "update_pipeline_*"]
      - { does: destroy, names: [delete_branch, delete_tag, delete_issue, delete_release, delete_pipeline_trigger] }

  # @modelcontextprotocol/server-github, GitHub's own server, and Codex's connector
  - &github
    names: ["*github*", gh, "gh_*"]
    any_name: true
    except: ["*gitlab*", "*bitbucket*"]
    hosts: github.com
    with: [repo, repository_full_name, repo_full_name]
    arguments:
      { owner: owner, repo: repo, repository_full_name: repo, repo_full_name: repo, issue_number: item,
        pull_number: item, pr_number: item, index: item, branch: branch, path: repo-path, files.path: repo-path,
        comments.path: repo-path, files.content: text, content: text }
    tools:
      - { does: remote-read, names: [get_file_contents, get_repository_tree, list_commits, fetch_file] }
      - { does: read-credentials, names: get_secret_scanning_alert }
      - does: discuss
        names: [create_issue, update_issue, issue_write, sub_issue_write, add_issue_comment, add_comment_to_issue,
                create_issue_comment, add_comment_to_pending_review, add_reply_to_pull_request_comment,
                create_pending_pull_request_review, request_copilot_review]
      - does: post
        names: &reviews [create_pull_request_review, pull_request_review_write, submit_pending_pull_request_review,
                         create_and_submit_pull_request_review]
      - { does: discuss, names: *reviews, when: { event: [comment, request_changes, none] } }
      - { does: pull-request, names: [create_pull_request, update_pull_request] }
      - { does: post, names: [fork_repository, update_pull_request_branch, assign_copilot_to_issue, label_write] }
      - { does: post, names: update_pull_request, with: state }
      - { does: push, names: [create_or_update_file, push_files, delete_file, create_branch] }
      - { does: merge, names: merge_pull_request }
      - { does: deploy, names: [run_workflow, actions_run_trigger] }
      - { does: publish, names: create_release }

  - <<: *github
    names: ["*gitea*", "*forgejo*", "*codeberg*"]
    any_name: false
    hosts: [codeberg.org, gitea.com]

  - names: ["*github*", gh, "gh_*", "*gitlab*"]
    any_name: true
    tools:
      - { does: publish, names: [create_repository, create_gist, update_gist] }
      - { does: read-credentials, names: [get_group_variable, list_group_variables] }
