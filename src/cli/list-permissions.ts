import { type Context, shortPath } from '../guard/context.js';
import { permissionsInForce } from '../guard/permit.js';
import { ruleText } from '../policy/rule.js';
import { lastUse } from '../state/permissions.js';
import { visibleLine } from '../text/display.js';
import { localTime, paint, printJson } from './output.js';

export function listPermissions(context: Context, json: boolean): void {
  const { store, config } = context;
  const permissions = permissionsInForce(context).map((permission) => ({
    answer: permission.answer,
    rule: ruleText(permission.rule),
    origin: permission.origin,
    expires_at: ('expiresAt' in permission && permission.expiresAt) || null,
    last_used: lastUse(store, permission) ?? null,
  }));
  const ignored = config.ignored.filter(({ file }) => /\/permissions\.(?:ya?ml$|d\/)/i.test(file));
  if (json) {
    printJson({ permissions, ignored });
    return;
  }
  for (const { answer, rule, origin, expires_at, last_used } of permissions) {
    const notes = [
      `in ${shortPath(context, origin)}`,
      ...(expires_at ? [`until ${localTime(expires_at)}`] : []),
      last_used ? `last used ${localTime(last_used)}` : 'not used yet',
    ];
    console.log(
      `${paint.bold(answer.padEnd(5))}  ${visibleLine(rule)}  ${paint.dim(visibleLine(`(${notes.join('; ')})`))}`,
    );
  }
  if (permissions.length === 0) console.log("No rule is in force here. To add one: devops allow 'push origin'");
  for (const { file, what, fix } of ignored)
    console.log(visibleLine(`Not in force: ${what} in ${shortPath(context, file)}. Fix: ${fix}.`));
}
