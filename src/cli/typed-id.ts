import { CLAIM_ID } from '../state/claims.js';
import { Problem } from '../text/problem.js';

const KINDS = {
  claim: { shape: CLAIM_ID, example: 'c-1a2b3c4d', command: 'approve' },
  finding: { shape: /^f-[0-9a-f]{8}$/, example: 'f-1a2b3c4d', command: 'clear' },
};

/** An id as a person typed it. A refusal shows both kinds, so one is easily taken for the other. */
export function typedId(kind: keyof typeof KINDS, typed: string): string {
  const id = typed.trim().toLowerCase();
  if (KINDS[kind].shape.test(id)) return id;
  const other = Object.entries(KINDS).find(([, { shape }]) => shape.test(id));
  const fix = `give one such as ${KINDS[kind].example}; \`devops status\` lists them`;
  throw new Problem(
    `${typed} is not a ${kind} id`,
    other ? `for that ${other[0]}, run \`devops ${other[1].command} ${id}\`` : fix,
  );
}
