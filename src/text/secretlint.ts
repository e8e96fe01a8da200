import type { Span } from './span.js';

export type Secret = Span & { kind: string };

interface Report {
  message: { id: string; values: Record<string, string> };
  range: [number, number];
}

/** The little of secretlint's rule interface that its scanners use. Its own engine is asynchronous. */
interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): void };
}

const PREFIX = '@secretlint/secretlint-rule-';
/**
 * `filter-comments` lets the text switch scanning off, and `gcp` reads files. The others report hosts or
 * free text along with the secret, so secrets.ts has narrower rules in their place.
 */
const SKIPPED = ['filter-comments', 'gcp', 'basicauth', 'database-connection-string', 'privatekey'];
/** Every token that the other scanners know holds such a run. Without one the library is not loaded. */
const MAY_HOLD_TOKEN = /[\w+/=.-]{20}/;

function locate(text: string, { message, range: [start, end] }: Report): Span {
  // This scanner reports the length of the key from the start of its name.
  const key = message.id === 'AWSSecretAccessKey' ? message.values.KEY : undefined;
  if (key) {
    const at = text.indexOf(key, start);
    return { start: at, end: at + key.length };
  }
  // Of a webhook's address only the last part is secret.
  const isAddress = text.slice(start, end).includes('://');
  return { start: isAddress ? text.lastIndexOf('/', end - 1) + 1 : start, end };
}

/** Tokens in the formats of known providers. */
export function findProviderTokens(text: string): Secret[] {
  if (!MAY_HOLD_TOKEN.test(text)) return [];
  const { rules } = require('@secretlint/secretlint-rule-preset-recommend') as { rules: Scanner[] };
  const found: Secret[] = [];
  for (const scanner of rules) {
    const kind = scanner.meta.id.replace(PREFIX, '');
    if (SKIPPED.includes(kind)) continue;
    const context = {
      createTranslator: () => (id: string, values: Record<string, string>) => ({ id, values }),
      report(report: Report): void {
        if (report.message.id !== 'AWSAccountID') found.push({ ...locate(text, report), kind });
      },
    };
    scanner.create(context, { enableIDScanRule: true }).file({ content: text, filePath: 'text', ext: '' });
  }
  return found;
}
