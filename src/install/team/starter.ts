import { join } from 'node:path';
import type { Target } from '../plan.js';

/** Comments only, so that no verdict changes and there is nothing to trust yet. */
const STARTERS = {
  'governance/permissions.yml': `# The team's standing answers for the devops guard. \`deny\` beats \`ask\`, and \`ask\` beats \`allow\`.
# \`deny\` and \`ask\` count at once. \`allow\` counts for each person after their \`devops trust\`.
#
# allow: [push origin]
# ask: [run npm run migrate *]
# deny: [publish, run terraform destroy *]
`,
  'governance/egress.yml': `# Hosts that the team's agents may read from without asking, besides those that the devops guard ships.
# A new one counts for each person after their \`devops trust\`. List none whose access logs a stranger can read.
#
# hosts: [docs.vendor.example]
`,
};

export const STARTER_PURPOSE = 'starter policy';

/** A file that is there already, or that someone has edited since, is the team's own. */
export function starterPolicy(root: string): Target[] {
  return Object.entries(STARTERS).map(([name, starter]) => ({
    file: join(root, name),
    purpose: STARTER_PURPOSE,
    edit: {
      add: (text = starter) => ({ text, notes: {} }),
      remove: (text) => (text === starter ? '' : text),
      isEmpty: (text) => text === '',
    },
  }));
}
