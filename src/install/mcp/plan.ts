import { visibleLine } from '../../text/display.js';
import type { JsonObject } from '../../text/json.js';
import { tried } from '../../text/outcome.js';
import { readExact, realLocation } from '../files.js';
import type { Scope } from '../installer.js';
import { type Change, isInGitsWay, type Plan } from '../plan.js';
import { wraps } from '../records.js';
import type { Client, Place } from './clients.js';
import { withEntry } from './edit.js';
import { type Lost, proxyName, tableOf, unwrapped, wordsOf, wrapped, wrapperLength } from './entry.js';
import { launcher, startFor } from './launcher.js';
import { outlineOf } from './outline.js';
import { placesOf, readSettings, type Server, serversIn } from './servers.js';

export function namesWrapper(text: string | undefined): boolean {
  return /\/(?:bin|launcher)\\?\/devops["']/.test(text ?? '');
}

/** The proxy finds the project from where it starts, which is not always the project. */
function projectFor(entry: JsonObject, { splits }: Client, scope: Scope): string[] {
  if (scope.kind === 'user' || !(splits || 'cwd' in entry)) return [];
  return splits && /\s/.test(scope.root) ? [] : ['--project', scope.root];
}

/** Adds one place to the plan, on top of what that already does to its file. Gives the servers as they were. */
function change(plan: Plan, [client, scope, place]: [Client, Scope, Place], wants: 'wrapped' | 'unwrapped'): Server[] {
  const file = realLocation(place.file);
  const planned = plan.changes.find((earlier) => realLocation(earlier.file) === file);
  // A file that we never touched is none of `uninstall`'s business, even if it cannot be read or parsed.
  if (wants === 'unwrapped' && !wraps.read(file) && tried(() => readSettings(file)).fault) return [];
  const before = planned ? planned.after : readSettings(file);
  if (before === undefined || (wants === 'unwrapped' && !namesWrapper(before))) return [];
  let outline = outlineOf(before, place.file);
  const servers = serversIn(outline, client, scope, place);
  const lost = new Map(Object.entries(planned?.wraps ?? wraps.read(file)?.servers ?? {}));
  const start = startFor(client);
  const changed: string[] = [];
  for (const { name, entry, state } of place.keptBy ? [] : servers) {
    const path = [...place.at, name];
    const key = JSON.stringify(path);
    const isOurs = wrapperLength(wordsOf(entry, client) ?? []) > 0;
    if (wants === 'wrapped' ? !start || state === 'wrapped' || state === 'left' : !isOurs) continue;
    const plain = unwrapped(entry, client, lost.get(key) as Lost | undefined);
    if (isOurs) outline = withEntry(outline, place.file, path, client, plain);
    lost.delete(key);
    if (wants === 'wrapped' && start) {
      const [wanted, notes] = wrapped(plain, client, [
        ...start,
        'mcp',
        '--name',
        proxyName(name),
        ...projectFor(plain, client, scope),
      ]);
      outline = withEntry(outline, place.file, path, client, wanted);
      lost.set(key, notes);
    }
    changed.push(visibleLine(name));
  }
  if (changed.length === 0) return servers;
  const purpose = `${client.title} MCP servers: ${changed.join(', ')}`;
  const edit = { after: outline.text, wraps: Object.fromEntries(lost) };
  if (!planned) plan.changes.push({ file: place.file, before, purpose, isWrapOnly: true, ...edit });
  else
    Object.assign(planned, edit, {
      purpose: planned.after === planned.before ? purpose : `${planned.purpose}; ${purpose}`,
    });
  return servers;
}

function launcherChange(): Change {
  const { file, text } = launcher();
  return {
    file,
    purpose: 'starts the proxy',
    before: readExact(file),
    after: text,
    isWrapOnly: true,
    isExecutable: true,
  };
}

export function leftAlone({ client, reason }: Server): string {
  return `${reason}. ${client.isHookless ? `${client.title} has no hooks, so nothing guards it` : 'Hooks alone cover it'}`;
}

/** Adds the wrapping of servers to a plan. Gives how many are then wrapped. */
export function planWrapping(plan: Plan, clients: readonly Client[], scope: Scope): number {
  const servers = placesOf(clients, [scope]).flatMap((place) => change(plan, place, 'wrapped'));
  const behind = servers.filter(({ state }) => state !== 'left');
  if (behind.some(({ client }) => startFor(client)?.length === 1)) plan.changes.push(launcherChange());
  for (const server of servers.filter(({ state }) => state === 'left'))
    plan.warnings.push(
      `${server.client.title}'s server "${visibleLine(server.name)}" is not wrapped: ${leftAlone(server)}.`,
    );
  for (const { client, name, entry } of behind) {
    const moving = Object.keys(tableOf(entry[client.env])).filter((key) =>
      /^(?:HOME|XDG_(?:CONFIG|STATE|DATA)_HOME)$/.test(key),
    );
    if (moving.length > 0)
      plan.warnings.push(
        `${client.title}'s server "${visibleLine(name)}" sets ${moving.join(' and ')}, by which the proxy too finds your policy and state. If that is meant for the server alone, move it into its command: env ${moving[0]}=... COMMAND`,
      );
  }
  for (const { file } of plan.changes.filter((each) => each.wraps)) {
    if (scope.kind === 'project' && isInGitsWay(scope.root, file))
      plan.warnings.push(
        `With its servers wrapped, ${visibleLine(file)} names this machine's paths, so do not commit it like that.`,
      );
  }
  const moved = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME'].filter((name) => process.env[name]);
  if (behind.length > 0 && moved.length > 0)
    plan.warnings.push(
      `Some clients do not pass on ${moved.join(' or ')}, by which the proxy finds your files. Set the same in each server's environment.`,
    );
  return behind.length;
}

export function planUnwrapping(plan: Plan, clients: readonly Client[], scope: Scope): void {
  for (const place of placesOf(clients, [scope])) change(plan, place, 'unwrapped');
}
