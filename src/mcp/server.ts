import { validateHeaderName, validateHeaderValue } from 'node:http';
import { Problem } from '../text/problem.js';
import { redact } from '../text/secrets.js';
import { shellWord } from '../text/shell-word.js';

export interface LocalServer {
  command: string;
  args: readonly string[];
  /** Added to our own environment. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
}

export interface RemoteServer {
  url: URL;
  headers: Readonly<Record<string, string>>;
  /** The variables that headers were taken from. */
  variables?: readonly string[];
}

export type Address = LocalServer | RemoteServer;

/** `name` is the client's name for it: its tools are `mcp__NAME__TOOL` in policy. */
export type Server = Address & { name: string };

const LAUNCHER =
  /^(?:np[mx]|pnp[mx]|yarn|bunx?|deno|node|tsx|uvx?|pipx|python[\d.]*|ruby|java|dotnet|go|cargo|docker|podman|env|(?:ba)?sh|run|exec|dlx|tool|\w+=.*)$/;
const SAYS_NOTHING = /^(?:mcp|servers?|modelcontextprotocol|index|main|cli|dist|build|src|bin|lib|api|www|)$/i;
/** The transport sets these. */
const OWN_HEADER =
  /^(?:accept|content-(?:type|length)|transfer-encoding|last-event-id|mcp-(?:session-id|protocol-version|method|name|param-.*))$/i;

/** As agents spell a server in a tool's name, where `__` would end it. */
export function serverName(given: string): string {
  const name = given.replace(/[^A-Za-z\d-]+/g, '_').replace(/^_|_$/g, '');
  if (name === '' || name.length > 64)
    throw new Problem('the name of the server needs a letter or digit, and at most 64', 'give another with --name');
  return name;
}

/** What people most likely call it: `@playwright/mcp` is `playwright`, and `mcp.linear.app` is `linear`. */
export function defaultName(address: Address): string {
  const telling = (parts: readonly string[]): string | undefined =>
    parts
      .map((part) => part.split(/[^A-Za-z\d]+/).filter((word) => !SAYS_NOTHING.test(word)))
      .findLast((words) => words.length > 0)
      ?.join('-')
      .slice(0, 64);
  if ('url' in address) {
    const { hostname } = address.url;
    return /^[\d.]+$|^\[|^localhost$/.test(hostname)
      ? 'local'
      : (telling(hostname.split('.').slice(0, -1)) ?? 'server');
  }
  const words = [address.command, ...address.args].filter(
    (word, at, all) =>
      !word.startsWith('-') && !/^-[ev]$/.test(all[at - 1] ?? '') && !LAUNCHER.test(word.replace(/^\/.*\//, '')),
  );
  const [program = ''] = words;
  return (
    telling(program.replace(/(?<=\w)(?:[@:]|==)[\w.^~-]+$|\.(?:[cm]?[jt]s|py|rb|sh|jar|dll)$/, '').split('/')) ??
    'server'
  );
}

export function serverUrl(given: string): URL {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Problem('--url is no http or https address', 'give one such as https://mcp.vendor.example/mcp');
  return url;
}

/** No message here quotes a value, which may be a secret. */
export function checkedHeader(name: string, value: string): [name: string, value: string] {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value.trim());
  } catch {
    throw new Problem('a header has no valid name, or a line break in its value', "write it as 'Name: value'");
  }
  if (OWN_HEADER.test(name)) throw new Problem(`the header ${name} belongs to the protocol`, 'leave it out');
  return [name.toLowerCase(), value.trim()];
}

/** For the person. A query or a login in an address is often a key. */
export function describeAddress(address: Address): string {
  return redact(
    'url' in address
      ? address.url.origin + address.url.pathname
      : [address.command, ...address.args].map(shellWord).join(' '),
  );
}
