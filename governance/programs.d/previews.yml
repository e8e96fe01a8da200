# Help and dry runs, added to the rows of the other files.
programs:
  # These look for --help among all their words before they act.
  aws gcloud az kubectl oc helm helmfile docker podman docker-compose gh glab terraform tofu pulumi dotnet wrangler vercel:
    { always: helps }
  netlify fly flyctl doctl hcloud eksctl argocd flux firebase eas stripe talosctl kubeadm openstack oci argo tkn:
    { always: helps }
  cdk sam serverless databricks modal prefect dvc airflow velero istioctl minikube rustup conda: { always: helps }
  brew: { always: helps, options: { -n --dry-run: =fetch } }
  npm:
    commands:
      install i add update: { options: { --dry-run: =fetch } }
  cargo: { commands: { add: { options: { -n --dry-run: =fetch } } } }
  composer: { commands: { require: { options: { --dry-run: =fetch } } } }
  apt apt-get:
    options:
      -s --simulate --dry-run --just-print --recon --no-act: =fetch
      -c --config-file: value acts
      "*simulate*": acts
