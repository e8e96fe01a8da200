import { pendingClaims } from '../guard/approve.js';
import { openFindings } from '../guard/clear.js';
import { withWorktrees } from '../guard/context.js';
import { CLAIM_ID } from '../state/claims.js';
import { didYouMean } from '../text/nearest.js';
import { tried } from '../text/outcome.js';
import { Problem } from '../text/problem.js';
import { thisProject } from './input.js';

const KINDS = {
  claim: { shape: CLAIM_ID, example: 'c-1a2b3c4d', command: 'approve', meaning: 'a stopped call', open: pendingClaims },
  finding: {
    shape: /^f-[0-9a-f]{8}$/,
    example: 'f-1a2b3c4d',
    command: 'clear',
    meaning: 'a suspected injection',
    open: openFindings,
  },
};

/** Asks whether an id that is open in this project was meant, if one is near. */
export function idMeant(kind: keyof typeof KINDS, typed: string): string {
  const open = tried(() =>
    withWorktrees(thisProject()).flatMap(({ store }) => KINDS[kind].open(store).map(({ id }) => id)),
  );
  return didYouMean(typed, open.value ?? []);
}

/** An id as a person typed it. A refusal shows both kinds, so one is easily taken for the other. */
export function typedId(kind: keyof typeof KINDS, typed: string): string {
  const id = typed.trim().toLowerCase();
  if (KINDS[kind].shape.test(id)) return id;
  const other = Object.entries(KINDS).find(([, { shape }]) => shape.test(id));
  const meant = idMeant(kind, id).replace(/^ D(.*)/, 'd$1 Or ');
  const fix = `${meant}give one such as ${KINDS[kind].example}; \`devops status\` lists them`;
  throw new Problem(
    `${typed} is not the id of ${KINDS[kind].meaning}`,
    other ? `it is that of ${other[1].meaning}: run \`devops ${other[1].command} ${id}\`` : fix,
  );
}
