import * as v from 'valibot';
import { LASTING_KINDS, PATH_CLASSES, type PathClass, type PathRules } from '../effects/path-rules.js';
import { inBoth, inEither } from './lists.js';
import { fields, listOf, name, type Section } from './section.js';

const LOOSENING: readonly PathClass[] = [
  'not_credentials',
  'scratch',
  'disposable',
  'scan_exempt',
  'caches',
  'instructions',
  'memory',
  'skills',
  'ci',
];

const GUARDING: readonly PathClass[] = [
  'guard_settings',
  'credentials',
  'lasting',
  ...LASTING_KINDS,
  'history',
  'data',
];

function byClass<Value>(value: (pathClass: PathClass) => Value): Record<PathClass, Value> {
  return Object.fromEntries(PATH_CLASSES.map((pathClass) => [pathClass, value(pathClass)])) as Record<PathClass, Value>;
}

const schema = fields({
  ...byClass(() => listOf(name)),
  moved_by: v.optional(v.record(v.string(), name, 'expected "VARIABLE: path" lines'), {}),
  hook_switches: listOf(name),
});

export const paths: Section<v.InferOutput<typeof schema>, PathRules> = {
  path: 'governance/paths',
  schema,
  empty: { ...byClass(() => []), moved_by: {}, hook_switches: [] },
  merge: (base, file, layer) => ({
    // A move can also make a folder scratch.
    moved_by:
      Object.keys(file.moved_by).length > 0 && layer.mayLoosen('moved_by')
        ? { ...base.moved_by, ...file.moved_by }
        : base.moved_by,
    hook_switches: [...base.hook_switches, ...file.hook_switches],
    ...byClass((pathClass) => {
      const added =
        pathClass === 'lasting'
          ? [pathClass, ...LASTING_KINDS].flatMap((kind) => file[kind as PathClass])
          : file[pathClass];
      const counts = added.length > 0 && (!LOOSENING.includes(pathClass) || layer.mayLoosen(pathClass));
      return counts ? [...base[pathClass], ...added] : base[pathClass];
    }),
  }),
  stricter(reviewed, current, wait) {
    const moves = ({ moved_by }: PathRules): [string, string][] => Object.entries(moved_by);
    const wording = ([variable, usual]: [string, string]): string => `moved_by: ${variable}: ${usual}`;
    // A move both guards a folder and can make it scratch, so any change to one waits.
    inEither(moves(reviewed), moves(current), wait, wording);
    inBoth(moves(reviewed), moves(current), wait, wording);
    return {
      ...current,
      moved_by: reviewed.moved_by,
      hook_switches: inEither(reviewed.hook_switches, current.hook_switches, wait, (item) => `hook_switches: ${item}`),
      ...byClass((pathClass) => {
        const join = LOOSENING.includes(pathClass) ? inBoth : inEither;
        return join(reviewed[pathClass], current[pathClass], wait, (item) => `${pathClass}: ${item}`);
      }),
    };
  },
  // This catches the same entry. Exemptions that only overlap one are undone call by call, through `World.floor`.
  hold({ value: floor, files }, value, ignore) {
    const guarded = new Set(files.flatMap((file) => GUARDING.flatMap((pathClass) => file[pathClass])));
    const held = { ...value, moved_by: { ...value.moved_by } };
    for (const pathClass of ['not_credentials', 'scratch', 'disposable'] as const) {
      const overruled = value[pathClass].filter((item) => guarded.has(item) && !floor[pathClass].includes(item));
      for (const item of overruled) ignore(`${pathClass}: ${item}`);
      held[pathClass] = value[pathClass].filter((item) => !overruled.includes(item));
    }
    for (const [variable, usual] of Object.entries(floor.moved_by)) {
      if (held.moved_by[variable] !== usual) ignore(`moved_by: ${variable}`);
      held.moved_by[variable] = usual;
    }
    return held;
  },
};
