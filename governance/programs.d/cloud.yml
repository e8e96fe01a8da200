# Containers, clusters and clouds. For a client of a remote service, what is not known to only read counts as a deploy.
programs:
  docker podman nerdctl finch:
    options:
      -H --host --url: host +deploy
      -c --context --connection: value +deploy
      --context=default --context=desktop-linux --context=colima --context=orbstack --context=rootless -c=default: value
      --remote: +deploy
      --config -l --log-level --tlscacert --tlscert --tlskey --namespace --root --runtime: value
    commands:
      <<: &containers
        run create:
          operands: value command
          always: contained
          options: &run
            -v --volume --mount: mount
            --env-file: env-file
            -c --cpu-shares -e --env -p --publish -w --workdir -u --user -l --label -m --memory -h --hostname --name --network --net --entrypoint --platform --restart: value
            --add-host --cpus --gpus --shm-size --tmpfs --ulimit --pull --link --expose --dns --cap-add --cap-drop --security-opt --health-cmd --health-interval --log-driver: value
            --restart=always --restart=unless-stopped: value +write-lasting
            --privileged: +write-outside
            --pid --device --volumes-from: value +write-outside
        exec: { operands: value command, always: contained, options: *run }
        update: { options: *run }
        rm remove prune: exec
        build: &build
          commands: &foreign { "http://* https://* git@*": install }
          options:
            {
              -f --file: read,
              -t --tag --build-arg --target --platform: value,
              --secret --ssh: value +read-credentials,
              --push: +publish,
              -o --output --cache-to: value,
              "--cache-to=*type=registry* --cache-to=*type=s3* --cache-to=*type=azblob*": value +publish,
              "-o=*type=registry* -o=*push=true* --output=*type=registry* --output=*push=true*": value +publish,
              --iidfile --metadata-file: write,
            }
        cp: { does: write, operands: list, last: write }
        ps ls list images logs top stats port version info history diff: { does: nothing, options: { -l: flag } }
        commit import: { options: { -c --change -m -a: value } }
        inspect: exec
        pull search: fetch
        push: publish
        save export: { options: { -o --output: write } }
      container image: { commands: *containers }
      network pod: exec
      buildx builder: { commands: { rm prune: exec, build bake: *build, imagetools: { commands: { create: publish } } } }
      manifest: { commands: { push: publish } }
      login logout: write-lasting
      context: { does: write-lasting, commands: { ls list show inspect: nothing } }
      volume: { commands: { ls inspect: nothing, rm remove prune: destroy } }
      system: { commands: { df info: nothing, reset: destroy, prune: { options: { --volumes: +destroy } } } }
      stack service swarm secret node config:
        { does: deploy, commands: { ls list ps inspect logs services: fetch, config join-token unlock-key: read-credentials } }
      trust: { commands: { sign revoke: publish } }
      plugin: { does: install, commands: { ls: nothing } }
      compose: &compose
        options: { -H --host: host +deploy, --context: value +deploy, -f --file -p --project-name --profile --env-file --project-directory --progress --ansi --parallel: value }
        commands:
          run exec: { operands: value command, always: contained, options: *run }
          ps ls logs top images version: { does: nothing, options: { -f: flag } }
          rm: exec
          build: { options: { --push: +publish } }
          down: { options: { -v --volumes: +destroy } }
          push publish: publish
          # It prints the file with `.env` filled in.
          config convert:
            does: read-credentials
            options:
              -q --quiet --services --volumes --profiles --images --networks --no-interpolate: =exec
              --hash: value =exec
              --environment: +read-credentials
              -o --output: write
  docker-compose podman-compose: *compose
  skopeo crane oras buildah cosign ko:
    { verbs: { push copy cp sync delete tag sign publish apply: publish, login auth: read-credentials } }

  kubectl oc k kubecolor microk8s.kubectl: &kubectl
    does: deploy
    bare: nothing
    options:
      -n --namespace --context --cluster --user --kubeconfig -l --selector -c --container --field-selector --as --request-timeout --token: value
      --as-group --as-uid --cache-dir --certificate-authority --client-certificate --client-key --tls-server-name: value
      --username --password --profile --profile-output --log-file --log-flush-frequency: value
      -o --output --template --raw -v --v --vmodule --kuberc: value contents
      -o=name -o=wide --output=name --output=wide: value
      -s --server: url
      -f --filename --from-file --from-env-file: read
      --dry-run=client --dry-run=server: =fetch
    commands:
      get:
        {
          does: fetch,
          verbs:
            {
              "secret secrets secret/* secrets/* secret,* secrets,* *,secret *,secrets *,secret,* *,secrets,* secrets.* */secrets */secrets/*": { does: read-credentials, always: names },
            },
        }
      describe top explain version cluster-info api-resources api-versions diff wait events kustomize completion port-forward: fetch
      logs: { does: fetch, options: { -f: flag } }
      auth: { commands: { can-i whoami: fetch } }
      rollout: { commands: { status history: fetch } }
      config:
        {
          does: write-lasting,
          commands:
            { current-context get-*: nothing, view: { does: fetch, options: { --raw --flatten: +read-credentials } } },
        }
      cp: { operands: read, last: write }
      krew: install
      create: { commands: { token: read-credentials } }
      extract view-secret: read-credentials
      whoami: { does: fetch, options: { -t --show-token: +read-credentials } }
      status projects: fetch
  k3s k0s rke2 microk8s minikube:
    options: { -p --profile -d --data-dir: value }
    commands:
      kubectl: *kubectl
      token kubeconfig add-node: read-credentials
      reset leave remove-node: destroy
      etcd-snapshot secrets-encrypt certificate restore: { does: deploy, commands: { ls list status check: fetch } }
  kubeadm:
    does: deploy
    bare: nothing
    verbs: { token kubeconfig certificate-key: read-credentials, reset: destroy, version plan list print check-expiration: fetch }
  talosctl:
    does: deploy
    bare: nothing
    options: { -n --nodes -e --endpoints --context --talosconfig --cluster: value }
    commands:
      get version health logs dmesg list ls containers stats processes memory mounts disks time events dashboard: fetch
      kubeconfig read: read-credentials
      gen validate: exec
      etcd: { commands: { members status: fetch } }
  ctr crictl:
    options: { -n --namespace -a --address -r --runtime-endpoint: value }
    verbs: { push: publish, rm rmi rmp delete del remove: destroy }
  openstack cf rancher civo scw vultr-cli ibmcloud oci aliyun clusterctl cilium calicoctl argo tkn kubeone virtctl kapp tk juju:
    does: deploy
    bare: nothing
    options: { -n --namespace --context --profile --region --os-cloud -o --output: value }
    verbs:
      kubeconfig token credential credentials oauth-token env secret: read-credentials
      create delete destroy remove set update apply deploy submit start stop: deploy
      list ls show get describe status logs version apps diff lint inspect: fetch
  helm helmfile:
    does: deploy
    bare: nothing
    options:
      {
        -n --namespace --kube-context --kubeconfig -e --environment --set --version: value,
        --kube-apiserver --kube-as-user --kube-as-group --kube-ca-file --kube-token --kube-tls-server-name: value,
        --registry-config --repository-cache --repository-config --burst-limit --qps -l --selector: value,
        --output-dir: write,
        -f --values: read,
        --post-renderer: shell,
        --dry-run: =fetch,
      }
    commands:
      list ls status history search show inspect diff version env: fetch
      template: { does: exec, verbs: *foreign }
      lint package create dependency dep unittest verify build: exec
      get: read-credentials
      pull fetch: { does: fetch, options: { --repo: url } }
      repo: { does: write-lasting, commands: { list ls update: fetch } }
      plugin: { does: install, commands: { list: nothing } }
      push: publish
  terraform tofu terragrunt:
    options: { -chdir: cwd attached, -var -var-file -target: value, -out: write, -auto-approve -raw -json: flag }
    commands:
      apply destroy import taint untaint force-unlock refresh: deploy
      state: { does: deploy, commands: { list show: fetch, pull: read-credentials } }
      show: { options: { -json: +read-credentials } }
      output: { does: fetch, options: { -raw -json: +read-credentials } }
      workspace env: { commands: { delete: deploy } }
      init: { options: { -migrate-state -force-copy: +deploy } }
      apply-all destroy-all: deploy
      console: read-credentials
      run run-all stack stacks: { verbs: { apply destroy import: deploy } }
      login: write-lasting
      version: nothing
  pulumi:
    options: { -s --stack: value, -C --cwd: cwd, --show-secrets: +read-credentials }
    commands:
      {
        up update destroy down refresh import cancel state watch: deploy,
        stack: { commands: { rm import: deploy } },
        login: write-lasting,
        env: read-credentials,
        config: { commands: { get: read-credentials } },
      }
  cdk cdktf sam serverless sls sst amplify skaffold tilt kamal cap eb:
    verbs:
      deploy destroy remove delete bootstrap sync push publish rollback redeploy run up: deploy
      terminate setenv scale swap restore abort: deploy
      invoke: { does: deploy, commands: { local: exec } }
      local: exec
      printenv: read-credentials
  ansible ansible-playbook ansible-pull:
    {
      does: deploy,
      options: { -C --check --syntax-check --list-hosts --list-tasks --list-tags: =exec, -i -e -l -t -m -a -u: value },
    }
  ansible-vault: { verbs: { view decrypt edit: read-credentials } }
  ansible-galaxy: { verbs: { install: install, publish import: publish } }
  kustomize: { options: { -o --output: write } }
  istioctl linkerd velero kops knative kn: { verbs: { uninstall upgrade apply create delete update restore: deploy } }
  mkdocs mike: { commands: { gh-deploy: deploy, deploy delete: { options: { -p --push: +deploy } } } }
  docusaurus hugo hexo quarto dep mina: { commands: { deploy publish: deploy } }
  surge: deploy
  packer: { commands: { build: deploy } }

  aws:
    does: deploy
    bare: nothing
    options:
      --profile --region --output --query --color --cli-read-timeout --cli-connect-timeout --ca-bundle --cli-binary-format: value
      --endpoint-url: url
      --with-decryption: +read-credentials
      --dry-run --dryrun: =fetch
      --no-dry-run: +deploy
    commands:
      help: nothing
      configure:
        { does: write-lasting, commands: { list list-profiles: fetch, get export-credentials: read-credentials } }
      s3:
        options: { --exclude --include --acl --content-type --cache-control: value, --recursive: recursive }
        commands:
          { ls: fetch, cp sync: { does: fetch, operands: source, last: destination }, presign: read-credentials }
      "*":
        commands:
          get-secret-value batch-get-secret-value get-login-password get-login get-*token get-*credentials assume-role* create-access-key decrypt get-password-data get-function get-function-configuration get-api-key get-instance-access-details: read-credentials
          get-object: { does: fetch, operands: write, options: { --bucket --key --range --version-id: value } }
          describe-* list-* get-* head-* batch-get-* lookup-* search-* filter-* validate-* simulate-* estimate-* start-query start-live-tail scan query tail wait help: fetch
          update-kubeconfig login: write-lasting
  gcloud:
    does: deploy
    bare: nothing
    options: { --project --region --zone --format --filter --account --configuration --limit --verbosity --billing-project --impersonate-service-account --flags-file --flatten --access-token-file --trace-token: value }
    verbs:
      print-access-token print-identity-token access get-credentials config-helper decrypt: read-credentials
      create delete update deploy submit ssh scp set add-* remove-* set-* start stop reset import patch call execute publish rm mv: deploy
      list ls list-* describe read tail log info version get get-value get-iam-policy cat: fetch
      emulators: exec
      login activate-service-account: write-lasting
      cp rsync: { does: fetch, operands: source, last: destination }
  az:
    does: deploy
    bare: nothing
    options: { -g --resource-group -n --name -o --output --query --subscription -l --location: value }
    verbs:
      get-access-token get-credentials keys list-keys secret credential show-connection-string list-publishing-* appsettings: read-credentials
      create delete update set deploy up start stop restart invoke upload upload-batch: deploy
      list show list-* show-* version tail what-if validate exists check-name wait: fetch
      login: write-lasting
      bicep: { does: exec, commands: { publish: publish, install upgrade: install } }
  vercel vc netlify ntl:
    does: deploy
    options: { -t --token -S --scope: value, --cwd: cwd, -v --version: =nothing }
    commands:
      dev build serve link: exec
      ls list inspect logs logs:* whoami status help sites:list: fetch
      pull env:get env:list: read-credentials
      env: { commands: { ls list: fetch, pull: read-credentials } }
      project projects domains dns alias teams: { commands: { ls list inspect: fetch } }
  wrangler:
    does: deploy
    bare: nothing
    options: { -c --config -e --env: value, --local --dry-run: =exec, --remote: +deploy }
    verbs:
      deploy publish put delete create execute apply rollback upload: deploy
      dev types init build check: exec
      whoami tail list info get view status: fetch
  fly flyctl heroku railway render doctl hcloud linode-cli eksctl argocd flux nomad consul firebase eas fastlane stripe:
    does: deploy
    bare: exec
    options:
      -a --app -c --config -P --project -r --region -n --namespace --context --kubeconfig --server -t --token --access-token: value
      -address -http-addr -namespace -region -datacenter -token: value
    verbs:
      token tokens auth:token config config:get variables functions:secrets:access: read-credentials
      deploy create delete destroy set unset run ssh scale restart apply sync put stop purge uninstall deregister: deploy
      status logs list ls get show info whoami version releases ps apps:info diff plan tree trace events history *:list *:view: fetch
      members catalog monitor inspect manifests resources stats list-peers: fetch
      emulators:* serve local validate test tests lanes lint scan gym snapshot fmt check: exec
