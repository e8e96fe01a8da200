const LOCAL = String.raw`(?:localhost|127\.0\.0\.1|\[?::1\]?)`;
/** As curl and psql, Node.js, Go, wget, Chromium and Python say it. */
const REFUSED = [
  String.raw`(?:Failed to connect to|connection to server at) "?${LOCAL}[^\n]{0,20}? port (\d{4,5})\b`,
  String.raw`ECONNREFUSED ${LOCAL}:(\d{4,5})\b`,
  String.raw`${LOCAL}\|?:(\d{4,5})(?:: connect:|\.\.\. failed:) connection refused`,
  String.raw`ERR_CONNECTION_REFUSED at https?://${LOCAL}:(\d{4,5})\b`,
  String.raw`host='${LOCAL}', port=(\d{4,5})\): Max retries`,
].join('|');

/** What to do about each port of `localhost` that refused a command and is not declared. */
export function portHints(output: string, declared: readonly number[]): string[] {
  return Array.from(output.matchAll(new RegExp(REFUSED, 'gi')), ([, ...ports]) => Number(ports.find(Boolean)))
    .filter((port) => !declared.includes(port))
    .map(
      (port) =>
        `gives each command its own localhost. To reach a server that a background command runs, the user can add \`ports: [${port}]\``,
    );
}
