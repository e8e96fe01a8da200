import type { Declared, Target } from '../effect.js';
import { textsAt } from './fields.js';
import type { Use } from './use.js';

/** Only ASCII changes case, since some other letters would turn into ASCII ones. */
export function plainTarget(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Mail tools take several addresses in one string, each perhaps after a name. */
export function targetsIn(text: string): string[] {
  const parts = text.includes('@') && !text.includes('/') ? text.split(/[,;]/) : [text];
  return parts.map((part) => plainTarget(/^[^<>@]*<([^<>@]+@[^<>@]+)>\s*$/.exec(part)?.[1] ?? part)).filter(Boolean);
}

/** Undefined for a row that says nothing of targets. */
export function declaredBy({ row: { targets, contained = false }, call }: Use): Declared | undefined {
  if (!targets && !contained) return undefined;
  const given = Object.entries(targets ?? {}).flatMap(([argument, sort]) =>
    textsAt(call.input, argument)
      .flatMap(targetsIn)
      .map((value): Target => ({ argument, sort, value })),
  );
  return { arguments: Object.keys(targets ?? {}), targets: given, isContained: contained };
}
