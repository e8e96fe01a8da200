import * as v from 'valibot';
import { isLoopback } from '../effects/hosts.js';
import { MODES, type Mode } from '../policy/verdict.js';
import { choice, fields, flag, name, numberIn, type Section } from './section.js';

export interface Settings {
  mode: Mode;
  onError: 'refuse' | 'pass';
  keepOriginals: boolean;
  approvalMinutes: number;
  lakeraUrl: string;
  lakeraProject?: string;
  /** `OTEL_*` variables, in place of the environment's. */
  otel?: Record<string, string>;
}

const WEEK_IN_MINUTES = 7 * 24 * 60;

export function isPrivateEnough(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}

const variables = v.pipe(
  v.record(
    v.pipe(v.string(), v.regex(/^[Oo][Tt][Ee][Ll]_\w+$/, 'expected a name that starts with OTEL_')),
    v.nullable(v.union([v.string(), v.number(), v.boolean()], 'expected the value as the variable would hold it')),
    'expected "OTEL_NAME: value" lines',
  ),
  v.transform((given) =>
    Object.fromEntries(Object.entries(given).map(([key, value]) => [key.toUpperCase(), String(value ?? '')])),
  ),
);

const schema = fields({
  lakera_url: v.optional(
    v.pipe(name, v.check(isPrivateEnough, 'expected an https URL, or an http one on this machine')),
  ),
  lakera_project_id: v.optional(name),
  otel: v.optional(variables),
  mode: v.optional(choice(MODES)),
  on_error: v.optional(choice(['refuse', 'pass'])),
  keep_originals: v.optional(flag),
  approval_minutes: v.optional(numberIn(0.01, WEEK_IN_MINUTES)),
});

export const settings: Section<v.InferOutput<typeof schema>, Settings> = {
  path: 'governance/guard',
  schema,
  empty: { mode: 'strict', onError: 'refuse', keepOriginals: false, approvalMinutes: 0, lakeraUrl: '' },
  merge(base, file, layer) {
    const {
      mode = base.mode,
      on_error: onError = base.onError,
      keep_originals: keep = base.keepOriginals,
      approval_minutes: minutes = base.approvalMinutes,
      lakera_url: url = base.lakeraUrl,
    } = file;
    const stricter = MODES.indexOf(mode) >= MODES.indexOf(base.mode);
    return {
      lakeraUrl: url === base.lakeraUrl || layer.isOwn('lakera_url') ? url : base.lakeraUrl,
      lakeraProject:
        file.lakera_project_id && layer.isOwn('lakera_project_id') ? file.lakera_project_id : base.lakeraProject,
      otel: file.otel && layer.isOwn('otel') ? file.otel : base.otel,
      mode: stricter || layer.mayLoosen(`mode: ${mode}`) ? mode : base.mode,
      onError: onError === 'refuse' || onError === base.onError || layer.isOwn('on_error: pass') ? onError : 'refuse',
      keepOriginals: keep && (base.keepOriginals || layer.mayLoosen('keep_originals: true')),
      approvalMinutes:
        minutes <= base.approvalMinutes || layer.mayLoosen('a longer approval_minutes')
          ? minutes
          : base.approvalMinutes,
    };
  },
  stricter(reviewed, current, wait) {
    const kept = { ...current };
    const keep = <Key extends keyof Settings>(key: Key, what: string): void => {
      kept[key] = reviewed[key];
      wait(what);
    };
    if (MODES.indexOf(current.mode) < MODES.indexOf(reviewed.mode)) keep('mode', `mode: ${current.mode}`);
    if (current.onError === 'pass' && reviewed.onError !== 'pass') keep('onError', 'on_error: pass');
    if (current.keepOriginals && !reviewed.keepOriginals) keep('keepOriginals', 'keep_originals: true');
    if (current.approvalMinutes > reviewed.approvalMinutes) keep('approvalMinutes', 'a longer approval_minutes');
    return kept;
  },
  // Audit mode, or passing on errors, would switch off every other part of the floor, so these two need not be named.
  hold({ value: floor, files }, value, ignore) {
    const names = (key: keyof (typeof files)[number]): boolean => files.some((file) => file[key] !== undefined);
    const limits = {
      ...floor,
      keepOriginals: names('keep_originals') ? floor.keepOriginals : true,
      approvalMinutes: names('approval_minutes') ? floor.approvalMinutes : WEEK_IN_MINUTES,
    };
    const held = settings.stricter(limits, value, ignore);
    const fixed = <Key extends keyof Settings>(key: Key, typed: Parameters<typeof names>[0]): void => {
      if (!names(typed) || held[key] === floor[key]) return;
      held[key] = floor[key];
      ignore(typed);
    };
    fixed('lakeraUrl', 'lakera_url');
    fixed('lakeraProject', 'lakera_project_id');
    fixed('otel', 'otel');
    return held;
  },
};
