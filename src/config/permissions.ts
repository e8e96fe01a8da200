import * as v from 'valibot';
import { ANSWERS, type Permission, parseRule, ruleText, whyNotAllowable } from '../policy/rule.js';
import { messageOf } from '../text/problem.js';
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
};
