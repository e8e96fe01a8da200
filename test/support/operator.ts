import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

/** Makes a key in a sandbox. `run` is the CLI in the hands of the person who knows its passphrase. */
export function operatorIn(box, file = join(box.home, '.config/devops/operators/key.pem')) {
  const passphrase = randomUUID();
  const env = { DEVOPS_OPERATOR_KEY: file, DEVOPS_PASSPHRASE_FILE: '-' };
  const run = (...args) => box.devops(args, { env, input: `${passphrase}\n` });
  return { ...JSON.parse(run('operator', 'init', '--json').stdout), passphrase, env, run };
}

export function pinnedIn(box) {
  const operator = operatorIn(box);
  box.devops(['operator', 'pin', '--name', 'owner']);
  return operator;
}
