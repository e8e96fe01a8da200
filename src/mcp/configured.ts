import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isSecretName } from '../effects/unknown.js';
import {
  BEARER,
  isWrappedByHand,
  tableOf,
  unwrapped,
  urlKeyOf,
  usesOauth,
  usesSse,
  wordsOf,
} from '../install/mcp/entry.js';
import type { Server as Configured } from '../install/mcp/servers.js';
import { Problem } from '../text/problem.js';
import { redact } from '../text/secrets.js';
import { shellWord } from '../text/shell-word.js';
import { type Address, checkedHeader, serverUrl } from './server.js';

/** How a client would reach a server in its configuration, without our proxy. */
export interface Approach {
  /** For the person's consent. Variables are shown by name, so that it is plain which of them would leave. */
  shown: string;
  /** It throws a Problem. */
  address(): Address;
}

const HIDDEN = '[hidden]';
/** Only the client can fill these in. */
const ASKED_FOR = /\$\{(?:input|command|config):|\{file:/;

const pairsOf = (table: unknown): [string, string][] =>
  Object.entries(tableOf(table)).map(([key, value]) => [key, String(value)]);
const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word));

/** A value that is secret by its place: all that is shown of it is the variables that it names. */
function concealed(value: string): string {
  return (
    value
      .match(/\$\{[\w:]+|\$\w+|\{env:\w+/g)
      ?.map((name) => `$${name.replace(/^\$?\{?(?:env:)?/, '')}`)
      .join(' ') ?? HIDDEN
  );
}

function expander({ client, place }: Configured, root: string): (text: string) => string {
  const known = {
    ...process.env,
    workspaceFolder: root,
    userHome: homedir(),
    CLAUDE_PROJECT_DIR: root,
    ...place.variables,
  };
  const values = new Map<string, string | undefined>(Object.entries(known));
  return (text) => {
    if (ASKED_FOR.test(text))
      throw new Problem('it needs a value that only its client has', 'let the proxy check it as it starts');
    return client.variable
      ? text.replace(
          client.variable,
          (whole, name, fallback, bare) =>
            values.get(name ?? bare) ?? (typeof fallback === 'string' ? fallback : whole),
        )
      : text;
  };
}

/** Or else why there is none. */
export function approachTo(server: Configured, root: string): Approach | string {
  const { client } = server;
  const entry = unwrapped(server.entry, client);
  const expanded = expander(server, root);
  if (entry.enabled === false || entry.disabled === true) return 'it is switched off';
  const urlKey = urlKeyOf(entry);
  if (urlKey) {
    if (usesSse(entry)) return 'it uses SSE';
    if (usesOauth(entry)) return 'it uses OAuth';
    const [url, headers] = [String(entry[urlKey]), pairsOf(entry[client.headers])];
    const fromVariables = [
      ...pairsOf(entry.env_http_headers).map(([name, variable]) => [name, '', variable]),
      ...(BEARER in entry ? [['Authorization', 'Bearer ', String(entry[BEARER])]] : []),
    ];
    return {
      shown: [
        redact(url.replace(/(?<=\/\/)[^/@]*(?=@)|(?<=\?).+/g, concealed)),
        ...headers.map(([name, value]) => `${name}: ${concealed(value)}`),
        ...fromVariables.map(([name, , variable]) => `${name}: $${variable}`),
      ].join('\n'),
      address: () => ({
        url: serverUrl(expanded(url)),
        headers: Object.fromEntries([
          ...headers.map(([name, value]) => checkedHeader(name, expanded(value))),
          ...fromVariables.map(([name = '', lead, variable = '']) =>
            checkedHeader(name, lead + (process.env[variable] ?? '')),
          ),
        ]),
      }),
    };
  }
  const given = wordsOf(entry, client);
  if (!given) return 'it has neither a command nor an address that can be read';
  // Started whole, the proxy would hide from the scan just what is suspect.
  if (isWrappedByHand(given) && !given.includes('--'))
    return 'its proxy was put in by hand and checks it at each start: see `devops mcp review`';
  const own = isWrappedByHand(given) ? given.slice(given.indexOf('--') + 1) : given;
  const words = client.splits ? own.flatMap((word) => word.split(' ').filter(Boolean)) : own;
  const env = pairsOf(entry[client.env]);
  const cwd = typeof entry.cwd === 'string' ? entry.cwd : undefined;
  // A variable such as NODE_OPTIONS decides what runs as much as the command does.
  const settings = env.map(
    ([name, value]) => `${quoted(name)}=${isSecretName(name.toUpperCase()) ? concealed(value) : quoted(value)}`,
  );
  return {
    shown: redact([...(cwd ? [`cd ${quoted(cwd)} &&`] : []), ...settings, ...words.map(quoted)].join(' ')),
    address() {
      const [command = '', ...args] = words.map(expanded);
      const added = Object.fromEntries(env.map(([name, value]) => [name, expanded(value)]));
      if (!command || [command, ...args, ...Object.entries(added).flat(), cwd].join().includes('\0'))
        throw new Problem('its command is empty or holds a NUL', 'correct its entry');
      return { command, args, env: added, cwd: resolve(root, expanded(cwd ?? '.')) };
    },
  };
}
