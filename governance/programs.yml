# What programs do. The shipped rows are in programs.d/; add your own in a governance/programs.yml of your own.
#
#   programs:
#     shipit:                      # names, separated by spaces; * stands for any text
#       does: exec
#       options: { -C --chdir: cwd }
#       commands:
#         release: publish         # short for { does: publish }
#         status logs: fetch
#
# Rows for one program add up: the shipped files in order, then yours, then a trusted repository's. A later row changes
# the keys, subcommands and options that it names, and the rest stay. A `*` does not cover a name that has its own row.
#
# A row has:
#   replace    true drops what earlier files say about this program or subcommand. In a repository it needs trust.
#   does       Its effect. A program without a row is `exec`, and a subcommand inherits its parent's.
#                nothing (provably read-only and local), write, exec, fetch (reads from a service that the user set up),
#                send, push, force-push, post, pull-request, merge, publish, deploy, db-mutate, read-credentials,
#                write-outside, write-lasting, install, pipe-to-shell, unresolved, destroy, change-guard-settings, tamper
#   bare       Its effect instead, when it has no operand.
#   always     Option words, as below, that apply without any option.
#   operands   Their roles, in order and separated by spaces. The last role repeats. Default: value.
#   last       The role of the last of two or more operands.
#   options    Spellings: words. Subcommands inherit them. An option that is not listed takes no value. The words are
#                a role      the option takes a value, with this role (`attached` beside it: only as -xVALUE or --x=VALUE)
#                flag        no value and no meaning; stops a short spelling from being read as a bundle or abbreviation
#                pair        a name comes before its value, as in jq's --arg
#                first       it stands for the first operand, as grep's -e does
#                +EFFECT     it adds an effect
#                =EFFECT     it replaces the row's effect, as --dry-run does
#                recursive   deletes and reads reach into folders
#                in-place    files that it reads are written too
#                global      packages or settings go to the machine, not the project
#                rewrites    it formats or compresses the files that it reads, which counts outside the workspace
#                mirror      what its destination holds beyond the source is deleted
#                contained   its command runs in a container, whose own files are not the machine's
#                embedded    without a `database`, its queries run in memory
#                contents    it prints what its revisions hold
#                links       it makes links to its sources; `symbolic` beside it: symbolic ones
#                agent       (in `always`) it is a coding agent, whose hooks the variables in paths.yml switch off
#                acts        it may switch a dry run off, so no `=` word counts
#                helps       (in `always`) --help after any subcommands, and `help` before them, only print help
#                names       (in `always`) it lists only names, unless an option says `contents`
#              `--mode=yolo: value +EFFECT` is about one value, whether it is attached or the next word.
#              `--context=default: value` takes the option's own +EFFECT away for that value.
#   commands   Rows for subcommands, matched against the next operand.
#   verbs      Rows matched against any operand; the first operand that has one decides.
#   language   Of its `code` and `script`: shell, python, javascript, ruby, perl, php, go or other.
#   stdin      The role of its input when no operand or option gave it one of that kind: code, sql or patch.
#   ecosystem  Of its packages and tasks: node, python, rust, go, ruby, php, make, just, task or system.
#   prints     What its output is: arguments, input, paths (below its folder), temp, root, folder, dirname, basename,
#              program or setup (shell code that is safe to eval).
#   reader     A grammar that rows cannot express: find, xargs, parallel, env, devops.
#
# Roles:
#   value, target                  Nothing; what the effect applies to, and a yes is remembered for.
#   read, list, write, delete      A path: its content is read, only its name is, it is written, it is removed.
#   filter                         A glob that chooses which files a search reads.
#   expression                     A query such as yq's, unless there is a file of that name.
#   env-file                       Variables for a container: a read, but for the project's file and a local or official image.
#   move, source, destination      A path that is moved away; a local or remote (host:path, s3://) file; where it goes.
#   discard                        A git pathspec or revision: uncommitted work in such a path is thrown away.
#   untracked                      A git pathspec: what git does not track there is deleted.
#   link, patch                    A path that a new link leads to; a file whose diff names what is written.
#   new-folder, worktree           A folder that is made: empty, or as a checkout of this repository.
#   cwd, mount, dd-operand         The folder to work in; a container volume; if= and of=.
#   url, host, urls                Where it connects; text that may hold several URLs, or none.
#   body, upload, header, method   Data that is sent (@file is read); a file that is sent; an HTTP header; an HTTP method.
#   shell, shell-words, powershell A command line; this and all later words joined to one; PowerShell or cmd text.
#   remote-shell                   A command line, such as ssh with options, to which a host is added.
#   code, script                   Code in its language; a file of such code. Later words are the code's own.
#   command                        This and all later words are a command. Leading NAME=value words are variables.
#   package, package-command       A package to add; one to fetch and run, with all later words.
#   removed-package, manifest      A package to remove; a file that lists packages.
#   task, task-or-command          A package.json or composer script, or a make, just or Taskfile task; else a script file or a program.
#   sql, sql-file, database        A query (SQL, Redis or MongoDB); a file of them; a name, file, host or URL.
#   remote, refspec, repository    Where git pushes; what it pushes; where it fetches from.
#   revision                       A git revision, pathspec or REVISION:PATH.
#   setting                        NAME=value, as for ssh -o. The name, in lower case, is looked up among the options.
#   git-setting                    NAME=value given to git with -c.
#   forge-repo, api-path, field    [HOST/]OWNER/REPO; a forge API path; a field of its request.
#   sed-script, awk-script         Such a script.
#   escape                         An order to an editor, pager or debugger, which may start a shell command.
#   variable                       The name of an environment variable that is printed.
#
# `variables` gives the role, or the +EFFECT, of setting an environment variable. One that is not listed makes its
# command `exec`. `common_tools` lists, for each ecosystem, the programs that npx and its kin may run without the project
# listing them.
#
# `unknown_programs` has the words by which a program without a row is judged: see programs.d/unknown.yml.
