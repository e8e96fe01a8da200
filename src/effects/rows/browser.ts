import type { Effect } from '../effect.js';
import { isLoopback } from '../hosts.js';
import { locate } from '../paths.js';
import { reach } from '../shell/network-roles.js';
import { runCode } from '../shell/scripts.js';
import { analyse } from '../shell/walk.js';
import { fetchEffects } from '../tool-effects.js';
import { UNKNOWN } from '../unknown.js';
import { readsOf } from './files.js';
import { addressesLoadedBy, filesOpenedBy, leavesPage, onlyLooks, readsLogins } from './page-script.js';
import { addressesOf, BLANK, pagesFor } from './pages.js';
import type { Use } from './use.js';

const isFile = (page: string): boolean => page.startsWith('/');
const hasHost = (page: string): boolean => page !== BLANK && !isFile(page);

function scriptsOf({ world, call, given }: Use): string[] {
  const inFiles = given('script-file').map((path) => world.files.read(locate(world, call.cwd, path).real) ?? UNKNOWN);
  return [...given('script'), ...inFiles];
}

function scriptEffects(use: Use, script: string): Effect[] {
  const { world, call, via } = use;
  // Most servers take a function, and call it.
  const isFunction = /^\s*(?:async\b\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)/.test(script);
  const code = isFunction && !/;\s*$/.test(script) ? `(${script}\n)()` : script;
  return [
    ...analyse(world, call.cwd, (shell) => {
      runCode(shell, { via, language: 'javascript', args: [], input: undefined }, code);
    }),
    ...addressesLoadedBy(script).map((address) => reach('send', via, address)),
    ...readsOf(use, filesOpenedBy(script)),
    ...(readsLogins(script) ? [{ kind: 'read-credentials' as const, via, target: call.name }] : []),
    ...(leavesPage(script) ? [reach('send', via, UNKNOWN)] : []),
  ];
}

/** A browser acts on its current page. No click can be told from one that submits, so each counts as input. */
export function browserEffects(use: Use): Effect[] {
  const { world, call, via, row, server } = use;
  const pages = pagesFor(use, world.pagesOf?.(server) ?? new Map());
  const scripts = scriptsOf(use).filter((script) => !onlyLooks(script));
  const addresses = addressesOf(use).filter((address) => address !== BLANK);
  const opened = fetchEffects(world, { ...call, input: {} }, via, addresses);
  const looks: Effect = { kind: 'search', via };
  const inputTo = (page: string): Effect =>
    hasHost(page) ? { kind: 'send', via, target: page, isOfTool: true } : { kind: 'exec', via };
  const always = [
    ...opened,
    ...scripts.flatMap((script) => scriptEffects(use, script)),
    ...readsOf(use, [...use.given('upload'), ...use.given('script-file')]),
  ];
  if (row.does === 'page-open') {
    const scripted = scripts.length > 0 ? opened.map(({ target = UNKNOWN }) => inputTo(target)) : [];
    return [...(opened.some(({ kind }) => kind === 'fetch') ? [] : [looks]), ...always, ...scripted];
  }
  if (row.does === 'page-move') return [looks, ...always, ...(scripts.length > 0 ? [inputTo(UNKNOWN)] : [])];

  const onPage = [...always, ...readsOf(use, pages.filter(isFile))];
  if (row.does === 'page-input' || scripts.length > 0) return [...pages.map(inputTo), ...onPage];
  const logins = row.does === 'page-storage' ? pages.filter((page) => hasHost(page) && !isLoopback(page)) : [];
  return [looks, ...logins.map((target): Effect => ({ kind: 'read-credentials', via, target })), ...onPage];
}
