import type { Secret } from './secretlint.js';
import { findSecrets } from './secrets.js';

/** One or two addresses are contacts; more are a list. */
const LIST_OF_ADDRESSES = 3;
/** What stands before the @ of a URL is a login. */
const EMAIL =
  /(?<![\w.+-]|:\/\/(?:[\w.%+-]{0,64}:\$?)?)(?!git@|no-?reply@)[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-]|:\S)/gi;

type Check = (value: string, locale?: string) => boolean;

function checks(): Record<'card' | 'iban' | 'identity' | 'tax', Check> {
  return {
    card: require('validator/lib/isCreditCard'),
    iban: require('validator/lib/isIBAN').default,
    identity: require('validator/lib/isIdentityCard'),
    tax: require('validator/lib/isTaxID'),
  };
}

/** An IBAN that is written in groups may run on into the next word. */
function isIban(text: string): boolean {
  const groups = text.split(' ');
  return [0, 1, 2].some(
    (extra) => extra < groups.length && checks().iban(groups.slice(0, groups.length - extra).join('')),
  );
}

/** A shape alone would match ids and timestamps, so each needs its check digits or its usual punctuation. */
const SHAPES: [kind: string, shape: string, isReal: (text: string) => boolean][] = [
  [
    'card',
    String.raw`[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5}|[2-6]\d{14,15}`,
    (text) => checks().card(text),
  ],
  ['iban', String.raw`[A-Z]{2}\d{2}(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)`, isIban],
  ['us-ssn', String.raw`(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}`, () => true],
  [
    'uk-nino',
    String.raw`(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?: \d\d \d\d \d\d |\d{6})[A-D]`,
    () => true,
  ],
  ['es-dni', String.raw`[XYZ\d]\d{7}[A-Z]`, (text) => checks().identity(text, 'ES')],
  ['br-cpf', String.raw`\d{3}\.\d{3}\.\d{3}-\d{2}`, (text) => checks().tax(text.replace(/\D/g, ''), 'pt-BR')],
  ['cn-resident-id', String.raw`[1-8]\d{5}(?:19|20)\d{9}[\dX]`, (text) => checks().identity(text, 'zh-CN')],
  ['in-aadhaar', String.raw`(?<!\d )[2-9]\d{3} \d{4} \d{4}(?! \d)`, (text) => checks().identity(text, 'IN')],
  ['it-fiscal-code', String.raw`[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]`, (text) => checks().tax(text, 'it-IT')],
];

function spansOf(text: string, kind: string, pattern: RegExp, isReal: (text: string) => boolean): Secret[] {
  const matches = Array.from(text.matchAll(pattern)).filter(([found]) => isReal(found));
  return matches.map(({ 0: found, index }) => ({ kind, start: index, end: index + found.length }));
}

/** Replies are Markdown, and may quote JSON. Each mark gives way to as much white space, so offsets hold. */
function withoutMarkup(text: string): string {
  return text
    .replace(/[`\u00a0\u202f]|(?<!\w)\*\*|\*\*(?!\w)/g, (mark) => ' '.repeat(mark.length))
    .replaceAll('\\n', '\n\n');
}

/** Secrets, payment cards, IBANs, national ids and lists of e-mail addresses, in order. */
export function findSensitive(given: string): Secret[] {
  const text = withoutMarkup(given);
  const numbers = SHAPES.flatMap(([kind, shape, isReal]) =>
    spansOf(text, kind, new RegExp(String.raw`(?<![\w-]|\d\.)(?:${shape})(?![\w-]|\.\d)`, 'g'), isReal),
  );
  const addresses = spansOf(text, 'email-list', EMAIL, () => true);
  const isList =
    new Set(addresses.map(({ start, end }) => text.slice(start, end).toLowerCase())).size >= LIST_OF_ADDRESSES;
  return [...findSecrets(text), ...numbers, ...(isList ? addresses : [])].sort((a, b) => a.start - b.start);
}
