# Object stores, backups, volumes and disks. What is not known to only read counts as a change.
programs:
  gsutil s3cmd s4cmd s5cmd azcopy ossutil coscli obsutil:
    does: deploy
    bare: nothing
    options:
      -h -o -u -c --config --profile --numworkers --log --retry-count --credentials-file --exclude --include: value
      --endpoint-url --host: url
      -r -R --recursive: recursive
      --dry-run: =fetch
    commands:
      ls la list du stat cat head info version help env: fetch
      cp copy rsync sync get:
        does: fetch
        operands: source
        last: destination
        options: { -d --delete --delete-removed --delete-destination: mirror +destroy }
      put mv: { operands: source, last: destination }
      presign signurl: read-credentials
  # A destination is an alias and a path, which looks like a local one.
  mc mcli:
    does: deploy
    bare: exec
    options: { -C --config-dir: value, -r --recursive: recursive, --dry-run: =fetch }
    commands:
      ls tree du stat cat head find diff ping ready version: { does: fetch, options: { --exec: shell } }
      cp mv mirror put: { operands: source, last: value }
      get: { does: fetch, operands: value write }
      alias config: { does: write-lasting, verbs: { list ls export: read-credentials } }
      share: read-credentials
      admin: { commands: { info: fetch } }
  rclone:
    does: send
    bare: nothing
    options:
      --config --include --exclude --filter --transfers --checkers --bwlimit --log-level: value
      --log-file: write
      --password-command --sftp-ssh: shell
      -n --dry-run: =fetch
    commands:
      ls lsd lsl lsf lsjson tree size about version listremotes check md5sum sha1sum hashsum help: fetch
      cat: { does: fetch, operands: source }
      copy copyto sync move moveto bisync: { operands: source, last: destination }
      config: { does: read-credentials, commands: { file paths: nothing } }
      delete deletefile purge rmdir rmdirs cleanup dedupe: destroy
  b2 gdrive dbxcli:
    does: deploy
    bare: nothing
    verbs:
      account get-account-info key create-key get-download-auth: read-credentials
      upload upload-file upload_file sync put: { operands: source }
      rm delete delete-* create update: deploy
      ls list list-* get get-* info cat version download download-*: fetch
  restic rustic borg borgmatic kopia duplicity duplicacy bupstash tarsnap pgbackrest wal-g barman:
    does: deploy
    bare: exec
    options:
      -r --repo --repository-file -p --password-file --cache-dir -o --option --tag --exclude --stanza -c --config: value
      --password-command: shell
      --rsh: remote-shell
      --target: write
      -n --dry-run --list-archives: =fetch
    verbs:
      forget prune delete compact recreate rewrite expire cleanup remove-* rm gc: destroy
      key dump: read-credentials
      backup create: { operands: source }
      snapshots list ls find stats check diff info status version verify rlist repo-list collection-status backup-list: fetch
  hdfs hadoop:
    options: { -rm -rmr -rmdir -put -copyFromLocal -moveFromLocal -mv -expunge -truncate -format -deleteSnapshot: +db-mutate }
  ceph rbd rados radosgw-admin gluster linstor:
    does: deploy
    bare: nothing
    options: { -p --pool -c --conf --id --cluster: value, -s: =fetch }
    verbs:
      auth: read-credentials
      rm remove delete purge rmpool destroy: destroy
      create set put: deploy
      status health df du ls list lspools tree info stat dump version versions: fetch

  zfs zpool:
    does: write-outside
    bare: nothing
    options: { -o -t -s: value }
    commands:
      list get status iostat history diff holds version userspace events: nothing
      destroy rollback: { does: destroy, options: { -n: =exec } }
      labelclear remove detach receive recv: destroy
  btrfs bcachefs stratis:
    does: write-outside
    bare: nothing
    verbs:
      delete del remove destroy format: destroy
      create snapshot set: write-outside
      list show df du usage status stats get get-default version: exec
  lvm:
    does: write-outside
    commands: { "*remove lvreduce": destroy, "lvs vgs pvs *display *scan version": exec }
  lvremove vgremove pvremove lvreduce vgreduce pvcreate: { does: destroy, options: { -t --test: =exec } }
  lvcreate lvextend lvresize lvchange lvconvert lvrename vgcreate vgextend vgchange vgrename pvmove pvresize: write-outside
  resize2fs tune2fs xfs_growfs xfs_repair e2fsck fsck fsck.* growpart swapon swapoff losetup: { does: write-outside, bare: exec, options: { -l --list -n --show: =exec } }
  mdadm:
    does: write-outside
    bare: nothing
    options: { -D --detail -E --examine -Q --query: =exec, --zero-superblock -C --create -S --stop -f --fail -r --remove: +destroy }
  cryptsetup dmsetup integritysetup veritysetup:
    does: write-outside
    options: { --dump-master-key --dump-volume-key --showkeys: +read-credentials }
    verbs:
      luksFormat luksErase erase luksKillSlot luksRemoveKey reencrypt format remove remove_all wipe_table: destroy
      status luksDump luksUUID isLuks benchmark ls info table: exec
  wipefs: { options: { -a --all -o --offset: +destroy, -n --no-act: =exec } }
  mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs newfs_* blkdiscard nwipe cfdisk: destroy
  fdisk sfdisk gdisk: { does: destroy, options: { -l --list --dump: =exec } }
  sgdisk: { options: { -Z -z -o -d -n -g -l --zap --zap-all --clear --delete --new --load-backup: +destroy } }
  parted: { options: { -s --script: flag }, verbs: { mklabel mktable mkpart rm resizepart set name toggle rescue: destroy } }
  badblocks: { options: { -w: +destroy } }
  hdparm: { options: { --security-erase* --trim-sector* --write-sector --make-bad-sector --dco-restore: +destroy } }
  nvme: { commands: { format sanitize delete-ns write write-zeroes: destroy } }
  snapper timeshift tmutil: { options: { --delete --delete-all --restore: +destroy }, verbs: { delete* rm remove rollback undochange: destroy } }
  virsh lxc incus multipass qm pct pvesm vboxmanage limactl:
    verbs: { destroy undefine delete rm purge free unregistervm *-delete vol-wipe snapshot-revert: destroy }
