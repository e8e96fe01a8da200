# Forge clients. A subcommand that is not listed counts as posting.
programs:
  gh:
    does: post
    bare: nothing
    options:
      -R --repo: forge-repo
      --hostname: host
      -b --body -t --title --template -q --jq --json -L --limit -l --label -a --assignee -A --author -B --base -H --head -S --search -s --state: value
      -m --milestone -r --reviewer -p --project --add-label --remove-label --add-reviewer --add-assignee --subject --notes: value
      -F --body-file --notes-file: upload
    commands:
      help version completion: nothing
      status search browse: fetch
      api:
        does: fetch
        operands: api-path
        options:
          {
            -X --method: method,
            -f --raw-field -F --field: field,
            --input: upload,
            -H --header: header,
            --cache -p --preview: value,
          }
      pr:
        operands: target
        commands:
          list ls view status checks diff checkout co: fetch
          create new: { does: pull-request, options: { --dry-run: =fetch } }
          edit: { does: pull-request, operands: target }
          merge: { does: merge, operands: target, options: { -m -r -s: flag } }
          review: { operands: target, options: { -a -r: flag } }
          close: { operands: target, options: { -c --comment: value, -d --delete-branch: +destroy } }
          "*": &posts { operands: target }
      issue:
        {
          commands:
            {
              list ls view status: fetch,
              delete: destroy,
              transfer: publish,
              close: { operands: target, options: { -c --comment --reason: value } },
              "*": *posts,
            },
        }
      run:
        {
          commands: { list ls view watch: fetch, download: { does: fetch, options: { -D --dir: write } }, "*": *posts },
        }
      workflow:
        {
          commands:
            {
              list ls view: fetch,
              run: { does: deploy, operands: target, options: { -f --raw-field -F --field: field } },
            },
        }
      release:
        does: publish
        commands:
          list ls view verify: fetch
          download: { does: fetch, options: { -D --dir -O --output: write } }
          create upload: { operands: target upload, options: { -n --target: value, -p: flag } }
      repo:
        commands:
          list ls view gitignore license: fetch
          clone: { does: fetch, operands: forge-repo write }
          set-default: write
          create edit: publish
          sync: { does: push, options: { --force: +force-push } }
          delete archive: destroy
          deploy-key: { does: write-lasting, commands: { list: fetch } }
      gist:
        {
          commands:
            {
              list ls view clone: fetch,
              create new: { does: publish, operands: upload, options: { -d --desc -f --filename: value, -p: flag } },
            },
        }
      auth:
        does: write-lasting
        commands:
          {
            status: { does: fetch, options: { -t --show-token: +read-credentials, -a --active: flag, -h: host } },
            token git-credential: read-credentials,
          }
      secret variable: { does: deploy, options: { -f --env-file: upload }, commands: { list ls get: fetch } }
      ssh-key gpg-key alias config:
        { does: write-lasting, commands: { list ls get: { does: fetch, verbs: { oauth_token: read-credentials } } } }
      extension extensions ext: { does: install, commands: { list ls search: fetch } }
      label cache project ruleset org codespace attestation discussion agent-task:
        { commands: { list ls view check verify item-list field-list: fetch } }
  glab:
    does: post
    bare: nothing
    options:
      {
        -R --repo: forge-repo,
        --hostname: host,
        -m --message -t --title -d --description -l --label -a --assignee -b --target-branch -F --output: value,
      }
    commands:
      help version: nothing
      api:
        {
          does: fetch,
          operands: api-path,
          options: { -X --method: method, -f --raw-field -F --field: field, --input: upload, -H --header: header },
        }
      mr:
        {
          commands:
            {
              list ls view diff checkout issues approvers: fetch,
              create new: pull-request,
              merge accept: merge,
              "*": *posts,
            },
        }
      issue incident label: { commands: { list ls view: fetch, "*": *posts } }
      ci pipeline job: { does: deploy, commands: { list view status trace get lint artifact: fetch } }
      release: { does: publish, commands: { list view download: fetch, create upload: { operands: target upload } } }
      snippet: { does: publish, commands: { create: { operands: upload } } }
      repo:
        { commands: { list view search: fetch, clone: { does: fetch, operands: repository write }, delete: destroy } }
      auth:
        { does: write-lasting, commands: { status: { does: fetch, options: { -t --show-token: +read-credentials, -a --all: flag } } } }
      variable token: { does: deploy, commands: { get list export: read-credentials } }
      config alias ssh-key: { does: write-lasting, commands: { list: fetch, get: read-credentials } }
  hub tea:
    {
      does: post,
      verbs: { list ls show status log diff ci-status: fetch, push: push, merge: merge, pull-request: pull-request },
    }
  jira acli linear bugzilla:
    verbs:
      create add edit update modify assign move transition close link unlink clone attach new: post
      delete remove rm: destroy
      list ls view search query: fetch
