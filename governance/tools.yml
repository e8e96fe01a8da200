# What each tool of a coding agent does. Names match in any letter case, and `*` stands for any text.
# A later row wins over an earlier one, so your own rows come before these in effect.
#
#   read         reads the files in its path arguments
#   list         lists names only
#   write        writes the files in its path arguments
#   patch        applies a patch that names its own files
#   shell        runs its command argument
#   fetch        gets a URL
#   search       asks a search engine
#   collect      returns output of work that was judged when it started
#   delegate     starts a subagent, whose own calls are judged
#   skill        loads a skill, or sets the session up in some other local way
#   orchestrate  runs a script that can only call other tools, each of which is judged
#   schedule     stores a prompt to run later
#   bookkeeping  to-do lists, plans and questions to the user
#   remote-read   an MCP tool that only reads, whatever its name suggests
#   remote-write  an MCP tool that changes something, whatever its name suggests
#
# A row can also describe a tool's arguments, targets and replies: see docs/tools.md. tools.d/ has popular MCP servers.
# A tool without a row is classed by its name. A row for MCP tools starts with `mcp__`, as in `mcp__tracker__*`.
tools:
  - does: read
    names: [Read, read_file, read_files, read_many_files, view, view_image, NotebookRead, LSP]
  - does: read
    names: [Grep, grep_search, rg, search_file_content, search_files, search_codebase]
  - does: list
    names: [Glob, LS, list, list_dir, list_directory, list_files]
  - does: write
    names: [Write, Edit, MultiEdit, NotebookEdit, write_file, edit_file, create_file, write_to_file, create, replace]
  - does: write
    names: [replace_in_file, str_replace_editor, StrReplace, editor, Delete, delete_file]
  - does: patch
    names: [apply_patch, patch]
  - does: shell
    names: [Bash, Monitor, shell, run_shell_command, run_command, run_commands, execute_command, exec_command]
  - does: shell
    names: [local_shell, shell_command, run_terminal_cmd, write_stdin, write_bash, PowerShell]
  - does: fetch
    names: [WebFetch, web_fetch, fetch, fetch_url, fetch_web_content]
  - does: search
    names: [WebSearch, web_search, google_web_search, codesearch, web__run]
  - does: collect
    names: [TaskOutput, BashOutput, read_bash, read_agent, read_background_output, wait, wait_agent]
  - does: collect
    names: [session_store_sql, fetch_copilot_cli_documentation]
  - does: delegate
    names: [Task, Agent, SendMessage, invoke_agent, spawn_agent, send_input, write_agent, Workflow]
  - does: skill
    names: [Skill, skills, SlashCommand, activate_skill, EnterWorktree]
  - does: schedule
    names: [CronCreate, ScheduleWakeup, RemoteTrigger]
  - does: bookkeeping
    names: [TodoWrite, TodoRead, TaskCreate, TaskUpdate, TaskList, TaskGet, TaskStop, KillShell, KillBash, ToolSearch]
  - does: bookkeeping
    names: [AskUserQuestion, EnterPlanMode, ExitPlanMode, CronList, CronDelete, StructuredOutput, question, ask_user]
  - does: bookkeeping
    names: [update_plan, write_todos, update_topic, enter_plan_mode, exit_plan_mode, complete_task, close_agent]
  - does: bookkeeping
    names: [session_sql, update_todo, task_complete, plan_enter, plan_exit, invalid]
  - does: bookkeeping
    names: [list_agents, list_bash, stop_bash, list_background_processes, request_user_input, report_intent]
  - does: bookkeeping
    names: [tool_suggest, tool_search, "mcp__*__AskUserQuestion"]
  - does: bookkeeping
    names: [todo_write, ask_user_question, ask_question, ask_followup_question, attempt_completion, submit_and_exit]
  - does: bookkeeping
    names: [ListAgents, ReportFindings, list_agent_models, request_user_input_async, send_message_to_user_async]
  # Codex joins a tool's group to its name with nothing between. A `*` here would also match other agents' MCP tools.
  - does: delegate
    names: [collaborationspawn_agent, collaborationsend_message, collaborationfollowup_task]
  - does: delegate
    names: ["multi_agent_v?spawn_agent", "multi_agent_v?send_input", "multi_agent_v?resume_agent"]
  - does: collect
    names: [collaborationwait_agent, "multi_agent_v?wait_agent"]
  - does: bookkeeping
    names: [collaborationlist_agents, collaborationinterrupt_agent, collaborationclose_agent, "multi_agent_v?close_agent"]
  - does: bookkeeping
    names: [clocksleep, clockcurr_time]
  - does: orchestrate
    names: [exec]
  - does: write
    names: [notebook_edit, multi_edit, search_replace, insert_edit_into_file, replace_string_in_file]
  - does: list
    names: [file_search, glob_file_search, find_by_name, list_code_definition_names]
  - does: collect
    names: [AgentOutputTool, ReadLints, read_lints, get_errors, team_await_runs, command_status, task_output]
  - does: delegate
    names: [send_message, resume_agent, followup_task, team_run_task, team_spawn_teammate, team_send_message, new_task]
  - does: delegate
    names: [codebase_investigator, delegate_to_agent, use_subagents]
  - does: skill
    names: [TeamCreate, TeamDelete, team_create, team_delete, ExitWorktree, enter_worktree, exit_worktree, use_skill]
  - does: schedule
    names: [cron_create]
  - does: bookkeeping
    names: [WaitForMcpServers, RefreshMcpTools, PushNotification, Sleep, create_goal, update_goal, get_goal]
  - does: bookkeeping
    names: [task_create, task_update, task_list, task_get, task_stop, structured_output, cron_list, cron_delete]
  - does: bookkeeping
    names: [team_task, team_status, team_list_runs, interrupt_agent, plan_mode_respond, list_available_plugins_to_install]
  # Gemini's to-do list. A `*` here would also match the tools of an MCP server named `tracker`.
  - does: bookkeeping
    names: [tracker_create_task, tracker_update_task, tracker_get_task, tracker_list_tasks, tracker_add_dependency, tracker_visualize]
  - does: read
    names: [zoom_image, display_image]
  - does: collect
    names: [team_read_mailbox, team_list_outcomes]
  - does: delegate
    names: [create_sub_session, team_broadcast, team_plan_approval]
  - does: schedule
    names: [loop_wakeup]
  - does: bookkeeping
    names: [propose_goal, report_findings, request_shutdown, team_cancel_run, team_shutdown_teammate, team_cleanup]
  - does: bookkeeping
    names: [team_mission_log, team_create_outcome, team_attach_outcome_fragment, team_review_outcome_fragment, team_finalize_outcome]
