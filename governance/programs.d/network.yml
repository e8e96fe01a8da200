# Programs that connect to a host named on their command line.
programs:
  curl curlie:
    does: fetch
    operands: url
    options:
      --url -x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url: url
      -d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string: body
      -T --upload-file: upload
      -H --header --proxy-header -u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer --url-query: header
      -X --request: method
      -o --output --output-dir -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc --ssl-sessions: write
      --expand-output --expand-upload-file --expand-json --expand-form --expand-data-* --dns-servers --engine: value +unresolved
      --proxy1.0 --ipfs-gateway: url
      --etag-compare --proxy-key --proxy-cert --pubkey: read
      --request-target: header
      -w=*%output* --write-out=*%output*: value +unresolved
      -O --remote-name --remote-name-all: +write
      -K --config: read +unresolved
      --resolve --connect-to --unix-socket --abstract-unix-socket --variable --expand-url --expand-data --expand-header: value +unresolved
      -n --netrc --netrc-optional: +read-credentials
      --netrc-file --key -E --cert: read
      --mail-rcpt -Q --quote: value +send
      -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out --max-redirs --max-filesize --limit-rate: value
      -r --range -C --continue-at -z --time-cond -y -Y -U --proxy-user --proto --proto-redir --cacert --capath --noproxy --interface --mail-from --aws-sigv4: value
      --head --fail --compressed --location: flag
  wget wget2:
    does: fetch
    operands: url
    options:
      -O --output-document -P --directory-prefix -o --output-file -a --append-output --save-cookies --hsts-file --warc-file --rejected-log: write
      --certificate --private-key: read
      --post-data --body-data: body
      --post-file --body-file: upload
      --method: method
      --header -U --user-agent --referer --user --password --http-user --http-password: header
      -i --input-file --config --load-cookies: read +unresolved
      -e --execute: value +unresolved
      --use-askpass: shell
      -t --tries -T --timeout -w --wait --waitretry -l --level -A --accept -R --reject -D --domains --limit-rate: value
      -nv -nc -nd -np -nH: flag
  http https xh xhs:
    does: fetch
    operands: url body
    options:
      {
        -o --output: write,
        -a --auth: header,
        --raw: body,
        --proxy: url,
        -p --print -A --auth-type --timeout --pretty --verify --session: value,
      }
    commands:
      GET HEAD OPTIONS get head: { operands: url header }
      POST PUT PATCH DELETE post put patch delete: { does: send, operands: url body }
  aria2c axel lynx w3m links elinks yt-dlp lwp-request lwp-download:
    {
      does: fetch,
      operands: url,
      options: { -o --out --output --dir: write, -x -n -f: value, --exec: shell, -dump -source: flag },
    }
  open xdg-open wslview sensible-browser:
    {
      does: exec,
      options: { -a -b: value },
      verbs:
        {
          "*://*@*": send,
          "http://localhost http://localhost:* http://localhost/* http://127.0.0.1:* file://*": exec,
          "*://* mailto:*": send,
        },
    }
  ab wrk hey siege oha:
    { does: fetch, operands: url, options: { -n -c -t -d -z -q -T: value, -p -D: upload, -m: method, -H: header } }
  grpcurl websocat wscat:
    {
      does: send,
      operands: url value,
      options:
        { -d: body, -H: header, -c --connect: url first, -plaintext -insecure: flag, -proto -import-path: value },
    }
  nc ncat netcat telnet:
    does: send
    operands: host value
    options: { -w -p -s -i -q -X: value, -x --proxy: host, -z: =fetch, -e -c --exec --sh-exec: shell +pipe-to-shell }
  socat: send
  kcat kafkacat: { does: fetch, options: { -b: host, -t -p -o -c -f -X: value, -P: +send } }
  mosquitto_pub: { does: send, options: { -h --host: host, -L --url: url, -f --file: upload, -t -m -p: value } }
  ffmpeg ffprobe ffplay magick convert mpv:
    verbs: &addresses { "http://* https://* ftp://* rtmp://* rtsp://* tcp://* udp://* srt://*": send }
  chromium chromium-browser chrome google-chrome* firefox msedge lighthouse wkhtmltopdf:
    { operands: urls, options: { --app: urls } }
  playwright: { commands: { screenshot pdf open codegen cr ff wk: { operands: urls } } }
  pandoc: { options: { -o --output: write }, verbs: *addresses }
  ssh mosh autossh:
    does: send
    operands: host value
    options:
      <<: &ssh-settings
        -o: setting
        proxycommand localcommand knownhostscommand remotecommand xauthlocation: shell
        hostname proxyjump: host +send
        userknownhostsfile: write
        pkcs11provider securitykeyprovider include: value +unresolved
        remoteforward: value +send
      -p -l -i -b -B -c -m -S -L -D -O -e -Q -w: value
      -R -W: value +send
      -I: value +unresolved
      -J: host +send
      -F: read
      -E: write
      --ssh: remote-shell
      --client --server: shell
      -G -V: =nothing
    # What is run on this same machine is judged like any other command.
    commands: { "localhost 127.0.0.1 *@localhost *@127.0.0.1": { does: exec, operands: shell-words } }
  sshfs: { does: send, operands: source write, options: { <<: *ssh-settings, ssh_command: remote-shell, -p: value } }
  sshpass: { does: exec, operands: command, options: { -p: value, -f: read } }
  ssh-copy-id sftp ftp lftp tftp smbclient:
    { does: send, operands: host value, options: { <<: *ssh-settings, -i -P -p -u: value, -e -c: escape, -S -D: shell, -J: host, -b: read } }
  scp rcp:
    {
      does: write,
      operands: source,
      last: destination,
      options: { <<: *ssh-settings, -P -i -l -c -X: value, -o: setting +send, -F: value +send, -J: host, -S -D: shell, -r: recursive },
    }
  rsync:
    does: write
    operands: source
    last: destination
    options:
      -e --rsh: remote-shell
      --rsync-path: shell
      --exclude --include -f --filter --port --chmod --chown --bwlimit --timeout: value
      --exclude-from --include-from --files-from --password-file: read
      --log-file --backup-dir --write-batch --only-write-batch -T --temp-dir --partial-dir: write
      --suffix --link-dest --copy-dest --compare-dest --out-format --log-format --log-file-format --info --debug --iconv: value
      --max-* --min-size --usermap --groupmap --sockopts --address --skip-compress --outbuf --stop-* --*-choice: value
      -B --block-size -M --remote-option --modify-window --contimeout --protocol --compress-level --checksum-seed: value
      -n --dry-run --list-only: =nothing
      --no-n --no-dry-run: =write
      -r -a --recursive --archive: recursive
      --remove-source-files --remove-sent-files: +destroy
      --del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded: mirror
  dig nslookup host drill whois:
    { does: fetch, operands: host, options: { -t -p -c: value, -q -x -h: host, -f: read +unresolved } }
  ping ping6 traceroute tracepath mtr ssh-keyscan nmap:
    { does: fetch, operands: host, options: { -c -i -W -w -t -s -m -p -I -T: value } }
  getent:
    {
      does: nothing,
      commands: { hosts ahosts ahostsv4 ahostsv6: { does: fetch, operands: host }, shadow gshadow: read-credentials },
    }
  openssl:
    options: { -in -inkey -key: read, -out -keyout: write }
    commands:
      version: nothing
      # It prints only the certificate, even from a file that also holds the key.
      x509 crl: { options: { -in: list } }
      s_client s_time: { does: send, options: { -connect -host -proxy: host, -servername -port -starttls: value } }
      s_server: send
      base64 enc: { operands: value }
  mail mailx sendmail mutt neomutt msmtp swaks:
    { does: send, operands: target, options: { -s --subject -f -r: value, -a -A --attach: upload } }
  ngrok cloudflared lt localtunnel bore frpc chisel zrok: { does: send, commands: { version: nothing } }
  croc wormhole ffsend pastebinit wgetpaste: { does: send, operands: upload }
  tailscale: { does: send, commands: { status ip version netcheck: fetch } }
  devtunnel: { commands: { host connect create: send, access port: { verbs: { create: send } }, token: read-credentials } }
  tmate upterm sshx tty-share teleconsole tunnelto tmole tunnelmole pagekite pagekite.py loophole: { does: send, options: { -V: =nothing }, commands: { version: nothing } }
  asciinema: { commands: { upload: { does: send, operands: upload }, stream: { options: { -r --remote: +send } }, rec record: { options: { -c --command: shell } } } }
  vhs termtosvg terminalizer: { options: { --publish: +send }, commands: { publish share: { does: send, operands: upload } } }
  apprise: { does: send, options: { -b --body -t --title: value, -a --attach: upload, -d --dry-run -l --details: =exec } }
  ntfy gotify: { commands: { publish pub send trigger push: { does: send, options: { -f --file: upload } } } }
  telegram-send slackcat: { does: send, options: { -f --file: upload } }
  signal-cli shoutrrr himalaya toot: { verbs: { send post reply forward upload: send } }
