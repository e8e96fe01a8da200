# Servers for this machine's files and git. The keys are explained in docs/tools.md.
servers:
  # @modelcontextprotocol/server-filesystem
  - names: ["*filesystem*", "*file_system*", fs, files, local_fs, local_files]
    any_name: true
    # Their files are somewhere else.
    except: &elsewhere
      ["*drive*", "*dropbox*", box, "*s3*", "*gcs*", "*bucket*", "*blob*", "*storage*", "*cloud*", "*sharepoint*",
       "*remote*", "*ssh*", "*ftp*", "*webdav*", "*github*", "*gitlab*", "*gitea*", "*bitbucket*", "*notion*", "*slack*",
       "*kube*", "*k8s*", "*sandbox*", "*e2b*", "*prod", "prod_*", "*production*", "*staging*", "claude_ai_*", "codex_apps*"]
    local: true
    arguments: { path: path, paths: path, pattern: value, excludePatterns: value, sortBy: value, encoding: value }
    tools:
      - { does: read, names: [read_file, read_text_file, read_media_file, read_multiple_files], with: [path, paths] }
      - does: list
        names: [list_directory, list_directory_with_sizes, directory_tree, search_files, get_file_info]
        with: path
      - { does: list, names: list_allowed_directories }
      - does: write
        names: [write_file, edit_file, create_directory]
        with: path
        arguments: { content: text, edits.newText: text }
      - { does: write, names: move_file, with: destination, arguments: { source: moved, destination: path } }

  # mcp-server-git
  - names: [git, "git_*", "*_git"]
    any_name: true
    except: *elsewhere
    local: true
    with: repo_path
    arguments:
      { repo_path: folder, message: text, files: path, target: value, revision: value, branch_name: value,
        base_branch: value, branch_type: value, contains: value, not_contains: value, start_timestamp: value,
        end_timestamp: value }
    tools:
      - { does: command, names: git_status, runs: git status }
      - { does: command, names: [git_diff, git_diff_staged, git_diff_unstaged], runs: git diff $target }
      - { does: command, names: [git_log, git_branch], runs: git log }
      - { does: command, names: git_show, runs: git show $revision }
      - { does: command, names: git_add, runs: git add -- $files }
      - { does: command, names: git_commit, runs: git commit -m $message }
      - { does: command, names: git_reset, runs: git reset }
      - { does: command, names: git_create_branch, runs: git branch $branch_name $base_branch }
      - { does: command, names: git_checkout, runs: git checkout $branch_name }
