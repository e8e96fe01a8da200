# What commands get under `devops run`, beyond egress.yml and paths.yml: see docs/confinement.md.
# A path starts with /, with ~/ or with a $VARIABLE, or else is relative to the project.

# Open for anything, uploads included. Written as in the egress list, and an entry may end in :PORT.
# A path counts for nothing: the whole host is open.
hosts: []

# Open for reading, as the egress list is. In your own file, `remove:` takes entries away from both lists here.
registries:
  - "=registry.npmjs.org"
  - "=registry.yarnpkg.com"
  - "=pypi.org"
  - "=files.pythonhosted.org"
  - "=index.crates.io"
  - "=static.crates.io"
  - "=proxy.golang.org"
  - "=sum.golang.org"
  - "=rubygems.org"
  - "=index.rubygems.org"
  - "=repo.maven.apache.org"

# The POSTs that only ask, and so count as reading. `path` is how the address ends, `type` the content type, and `body`
# what the body must parse as. A row with `after` holds where the server has answered a GET of that path with that type,
# and any other row only at a registry.
queries:
  - name: git fetch
    path: /git-upload-pack
    type: application/x-git-upload-pack-request
    body: git-fetch
    max_kb: 4096
    after: { path: /info/refs?service=git-upload-pack, type: application/x-git-upload-pack-advertisement }
  - name: npm audit
    path: /-/npm/v1/security/advisories/bulk
    type: application/json
    body: package-versions
    max_kb: 512

# A server that a command starts on one of these, such as 5173, is reached by other commands and from this machine.
ports: []

# Written as well as the project and the temp folder.
writable:
  - ~/.npm
  - ~/.cache/yarn
  - ~/.local/share/pnpm/store
  - ~/.cache/pip
  - ~/.cache/go-build
  - ~/go/pkg/mod
  - ~/.cargo/registry
  - ~/Library/Caches/Yarn
  - ~/Library/Caches/pip
  - ~/Library/Caches/go-build
  - ~/Library/pnpm/store

# Never written. npx keeps programs there that run outside the sandbox, such as MCP servers.
# Commands get an npx cache of their own, for one run.
read_only: [~/.npm/_npx]

# Never read, even if they appear later. The credentials of paths.yml that exist at the start are hidden too.
hidden:
  - ~/.aws
  - ~/.ssh
  - ~/.netrc
  - ~/.config/gh
  - ~/.config/gcloud
  - $AWS_SHARED_CREDENTIALS_FILE
  - $AWS_WEB_IDENTITY_TOKEN_FILE
  - $GOOGLE_APPLICATION_CREDENTIALS
  - $KUBECONFIG
  - $GNUPGHOME
  - $GH_CONFIG_DIR
  - $DOCKER_CONFIG/config.json
  - $XDG_CONFIG_HOME/gh
  - $CLAUDE_CONFIG_DIR/.credentials.json
  - $CLAUDE_CONFIG_DIR/.claude.json
  - $CODEX_HOME/auth.json
  - $DEVOPS_QUARANTINE_LEDGER

# Credentials that commands may read all the same, such as the project's .env. Never our own keys or state.
readable: []

# A variable is withheld if its name or value looks like a secret. These add to that, and make exceptions.
# For a name in both, the later file wins, and within one file `secret_variables` does.
secret_variables: [MYSQL_PWD]
kept_variables: []
