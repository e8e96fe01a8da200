import type { EffectKind } from '../effects/effect.js';
import { LASTING_KINDS, type PathClass, type PathRules } from '../effects/path-rules.js';
import type { Reading } from '../effects/world.js';
import type { Permission } from '../policy/rule.js';
import type { Mode } from '../policy/verdict.js';
import { Problem } from '../text/problem.js';
import { confinement } from './confinement.js';
import { egress } from './egress.js';
import { paths } from './paths.js';
import { permissions } from './permissions.js';
import { programs } from './programs.js';
import type { Held, Section } from './section.js';
import { settings } from './settings.js';
import { tools } from './tools.js';

/** What the system layer enforces beyond the sections' own values: against stored permissions, rows and options. */
export interface Floor {
  root: string;
  mode: Mode;
  restrictions: readonly Permission[];
  removedHosts: readonly string[];
  /** Under `devops run`. */
  confined: { removedHosts: readonly string[]; hidden: readonly string[] };
  tables: Reading;
  /** With only the credentials that it names itself. */
  credentials?: PathRules;
  /** No later exemption or row hides an effect of these kinds. */
  kinds: readonly EffectKind[];
  /** It has rows for tools or programs, so no later row hides any known effect. */
  hasRows: boolean;
}

/** What it forbids is unknown, and so not even a read may pass. */
export class BrokenFloor extends Problem {}

export function floorOf(root: string, held: <File, Value>(section: Section<File, Value>) => Held<File, Value>): Floor {
  const [places, toolRows, programRows] = [held(paths), held(tools), held(programs)];
  const named = (...classes: PathClass[]): string[] =>
    places.files.flatMap((file) => classes.flatMap((one) => file[one]));
  const removedHosts = held(egress).files.flatMap(({ remove }) => remove);
  const kinds: EffectKind[] = ['tamper', 'change-guard-settings'];
  if (named('lasting', ...LASTING_KINDS).length > 0) kinds.push('write-lasting');
  if (named('history', 'data').length > 0) kinds.push('destroy');
  return {
    root,
    mode: held(settings).value.mode,
    restrictions: held(permissions).value.filter(({ answer }) => answer !== 'allow'),
    removedHosts,
    get confined() {
      const { files } = held(confinement);
      return {
        removedHosts: [...removedHosts, ...files.flatMap(({ remove }) => remove)],
        hidden: files.flatMap(({ hidden }) => hidden),
      };
    },
    tables: { tools: toolRows.value, programs: programRows.value, paths: places.value },
    credentials: named('credentials').length > 0 ? { ...places.value, credentials: named('credentials') } : undefined,
    kinds,
    hasRows: toolRows.files.length + programRows.files.length > 0,
  };
}
