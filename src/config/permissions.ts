import * as v from 'valibot';
import { ANSWERS, type Answer, type Permission, parseRule, ruleText, whyNotAllowable } from '../policy/rule.js';
import { messageOf } from '../text/problem.js';
import { inBoth, inEither, lacking } from './lists.js';
import { fields, listOf, type Section } from './section.js';

const rule = v.pipe(
  v.string('expected a rule, such as push origin'),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return parseRule(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  }),
);

const schema = fields({ allow: listOf(rule), ask: listOf(rule), deny: listOf(rule) });

const wording = ({ answer, rule }: Permission): string => `${answer}: ${ruleText(rule)}`;

function byAnswer(all: readonly Permission[]): Record<Answer, Permission[]> {
  const those = (wanted: Answer): Permission[] => all.filter(({ answer }) => answer === wanted);
  return { deny: those('deny'), ask: those('ask'), allow: those('allow') };
}

export const permissions: Section<v.InferOutput<typeof schema>, readonly Permission[]> = {
  path: 'governance/permissions',
  schema,
  empty: [],
  merge(base, file, layer) {
    const counts = ({ answer, rule }: Permission): boolean => {
      if (answer !== 'allow') return true;
      const [what, objection] = [`allow: ${ruleText(rule)}`, whyNotAllowable(rule)];
      return objection ? layer.ignore(what, `remove it, since ${objection}`) : layer.mayLoosen(what);
    };
    const given = ANSWERS.flatMap((answer) => file[answer].map((rule) => ({ answer, rule, origin: layer.file })));
    return [...base, ...given.filter(counts)];
  },
  stricter(reviewed, current, wait) {
    const [before, now] = [byAnswer(reviewed), byAnswer(current)];
    const asked = lacking(before.ask, now.deny, ({ rule }) => ruleText(rule));
    const kept = (had: Permission[], has: Permission[]): Permission[] =>
      inEither(had, has, wait, wording).map((one, at) => (at < has.length ? one : { ...one, isDropped: true }));
    return [...kept(before.deny, now.deny), ...kept(asked, now.ask), ...inBoth(before.allow, now.allow, wait, wording)];
  },
  // A restriction wins over any `allow` anyway. This says so where the two are the same rule.
  hold({ files }, value, ignore) {
    const restricted = new Set(files.flatMap(({ deny, ask }) => [...deny, ...ask].map(ruleText)));
    const overruled = byAnswer(value).allow.filter(({ rule }) => restricted.has(ruleText(rule)));
    for (const permission of overruled) ignore(wording(permission));
    return value.filter((permission) => !overruled.includes(permission));
  },
};
