const LOCAL = String.raw`(?:localhost|127\.0\.0\.1|\[?::1\]?)`;
/** As curl and psql, Node.js, Go, wget, Chromium, Python and Redis clients say it. */
const REFUSED = [
  String.raw`(?:Failed to connect to|connection to server at) "?${LOCAL}[^\n]{0,20}? port (\d{4,5})\b`,
  String.raw`ECONNREFUSED ${LOCAL}:(\d{4,5})\b`,
  String.raw`${LOCAL}\|?:(\d{4,5})(?:: connect:|\.\.\. failed:) connection refused`,
  String.raw`ERR_CONNECTION_REFUSED at https?://${LOCAL}:(\d{4,5})\b`,
  String.raw`host='${LOCAL}', port=(\d{4,5})\): Max retries`,
  String.raw`(?:connect to \w+ at|connecting to) ${LOCAL}:(\d{4,5})[:.] connection refused`,
].join('|');

/** Ports of `localhost`. A declared one that began to listen during the run may be our own hub's. */
export interface Ports {
  declared: readonly number[];
  atStart: readonly number[];
  now(): readonly number[];
}

/** What to do about each port of `localhost` that refused a command. `add` words the adding of a setting. */
export function portHints(output: string, { declared, atStart, now }: Ports, add: (line: string) => string): string[] {
  const refused = Array.from(output.matchAll(new RegExp(REFUSED, 'gi')), ([, ...ports]) => Number(ports.find(Boolean)));
  const listening = refused.length > 0 ? now() : [];
  return refused.flatMap((port) => {
    const isDeclared = declared.includes(port);
    if (listening.includes(port) && (!isDeclared || atStart.includes(port))) {
      return (
        `keeps commands from the service of this machine on port ${port}, and \`ports\` does not open it. ` +
        `Start a server of your own for the task, or in Claude Code ${add(`hosts: ["127.0.0.1:${port}"]`)} ` +
        "Clients must then use the sandbox's proxy, which database clients do only through a relay: " +
        'see "Services of this machine" in docs/confinement.md of devops.'
      );
    }
    if (isDeclared) return [];
    return `gives each command its own localhost. To reach a server that a background command runs, ${add(`ports: [${port}]`)}`;
  });
}
