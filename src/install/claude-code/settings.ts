import { canonicalJson } from '../../crypto/canonical.js';
import { sha256Hex } from '../../crypto/digest.js';
import { visibleLine } from '../../text/display.js';
import { readExact } from '../files.js';
import { identity, installs, Records } from '../records.js';
import { isObject, misshapenSetting, parseSettings, type Settings } from './settings-shape.js';
import { entries, isOurs, ourPlugins, settingsFiles } from './wiring.js';

/** What one settings file means for us. Values are digests, because an `env` block may hold secrets. */
interface Stance {
  hooks: string[];
  env: string;
  /** Whether the file switches our plugin on or off, by its id. */
  plugins?: Record<string, boolean>;
  disableAllHooks?: boolean;
  misshapen?: string;
}

const remembered = new Records<Stance>('claude-code-settings');

// Variables that choose which program a hook runs, what that program loads, or where it finds our state.
const REDIRECTS =
  /^(HOME|PATH|TMPDIR|SHELL|ENV|IFS|CDPATH|PS4|SHELLOPTS|BASHOPTS|ZDOTDIR|POSIXLY_CORRECT|OPENSSL_CONF|NODE_(OPTIONS|PATH|COMPILE_CACHE)|GIT_(DIR|COMMON_DIR|WORK_TREE|CEILING_DIRECTORIES|CONFIG.*)|(XDG|DEVOPS|LD|DYLD)_.*|BASH_(ENV|FUNC_.*|XTRACEFD)|CLAUDE_(CONFIG_DIR|PROJECT_DIR|ENV_FILE|CODE_(SHELL.*|SIMPLE|SAFE_MODE|SESSION_.*|.*HOOK.*)))$/i;

function fingerprint(...parts: Settings[]): string {
  return sha256Hex(canonicalJson(parts));
}

/** Each hook of ours, with its event and its group's matcher. */
function ourHooks(byEvent: [string, unknown][]): string[] {
  return byEvent.flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).filter(isObject).flatMap(({ hooks, ...group }) => {
      return (Array.isArray(hooks) ? hooks : []).filter(isOurs).map((hook) => fingerprint({ event }, group, hook));
    }),
  );
}

function stanceOf(text: string | undefined): Stance {
  const settings = parseSettings(text ?? '') ?? {};
  const env = Object.entries(isObject(settings.env) ? settings.env : {}).filter(([name]) => REDIRECTS.test(name));
  return {
    hooks: ourHooks(Object.entries(isObject(settings.hooks) ? settings.hooks : {})),
    plugins: ourPlugins(settings),
    env: fingerprint(Object.fromEntries(env)),
    disableAllHooks: settings.disableAllHooks === undefined ? undefined : Boolean(settings.disableAllHooks),
    misshapen: misshapenSetting(settings),
  };
}

/** A file that cannot be read is, to Claude Code as well, a file without settings. */
function stanceOnDisk(file: string): Stance {
  try {
    return stanceOf(readExact(file));
  } catch {
    return stanceOf(undefined);
  }
}

/** With no session start on record, a file is expected to hold what `init` put there and nothing that concerns us. */
function expectedStance(file: string): Stance {
  const record = installs.read(file);
  const wired = record ? entries({ kind: 'project', root: '', isTeam: record.isTeam }) : [];
  return { ...stanceOf(undefined), hooks: ourHooks(wired.map(({ path, value }) => [path[1] ?? '', [value]])) };
}

function harm(before: Stance, now: Stance, offElsewhere: boolean): string | undefined {
  if (now.disableAllHooks && !before.disableAllHooks) return 'sets disableAllHooks';
  if (offElsewhere && before.disableAllHooks === false && now.disableAllHooks !== false) {
    return 'no longer overrides the disableAllHooks of another file';
  }
  const ids = Object.keys({ ...before.plugins, ...now.plugins });
  if (
    ids.some(
      (id) =>
        now.plugins?.[id] !== true && now.plugins?.[id] !== before.plugins?.[id] && before.plugins?.[id] !== false,
    )
  ) {
    return 'switches the devops plugin off';
  }
  if (now.env !== before.env) return 'changes a variable in "env" that decides how the devops hooks run';
  if (before.hooks.some((hook) => !now.hooks.includes(hook))) {
    return 'has lost or altered the devops hooks, or is no longer valid JSON';
  }
  if (now.misshapen && now.misshapen !== before.misshapen && now.hooks.length + ids.length > 0) {
    return `has an invalid "${now.misshapen}", which makes Claude Code drop the file and the devops hooks in it`;
  }
  return undefined;
}

/**
 * Records the settings that a starting Claude Code has loaded. Not for compaction or /clear:
 * by then the files may hold a change that was refused.
 */
export function rememberSettings(root: string, launchDir: string | undefined = process.env.CLAUDE_PROJECT_DIR): void {
  for (const file of settingsFiles(root, launchDir)) {
    const stance = stanceOnDisk(file);
    const known = remembered.read(file);
    if (!known || JSON.stringify({ ...known, ...stance }) !== JSON.stringify(known)) remembered.write(file, stance);
  }
}

/** Lets live sessions accept the hooks that a person's `init` or `uninstall` is about to write. */
export function expectHooks(file: string, text: string | undefined): void {
  const known = remembered.read(file);
  if (known) remembered.write(file, { ...known, hooks: stanceOf(text).hooks });
}

/**
 * Why a mid-session change to `file` must be refused, if it must. The other files are checked too:
 * a refused change stays on disk, and would be loaded along with the next harmless one.
 */
export function switchesUsOff(file: string, root: string): string | undefined {
  const others = settingsFiles(root).filter((other) => identity(other) !== identity(file));
  const files = [file, ...others].map((path) => ({ path, now: stanceOnDisk(path) }));
  const offElsewhere = files.some(({ now }) => now.disableAllHooks);
  for (const { path, now } of files) {
    const before = remembered.read(path) ?? (path === file ? expectedStance(path) : now);
    const reason = harm(before, now, offElsewhere);
    if (reason) return `${visibleLine(path)} ${reason}`;
  }
  return undefined;
}
