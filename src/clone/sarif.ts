import { packageVersion } from '../platform/places.js';
import { percentEncode, visibleLine } from '../text/display.js';
import { type Result, RULES } from './result.js';

/** Viewers read brackets in a message as a link, and braces as a placeholder. */
function plain(text: string): string {
  return visibleLine(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
}

/** A SARIF 2.1.0 log. Other people's words go in the snippet, which viewers show as code. */
export function sarifOf(results: readonly Result[]): object {
  const ids = Object.keys(RULES);
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const entries = results.map(({ rule, level, file, line, message, excerpt }) => {
    const uri = file.replace(/[^\w./~-]/gu, percentEncode);
    const region = { startLine: line, snippet: excerpt ? { text: visibleLine(excerpt) } : undefined };
    return {
      ruleId: rule,
      ruleIndex: ids.indexOf(rule),
      level,
      message: { text: plain(message) },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    };
  });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'devops', version: packageVersion(), rules } }, results: entries }],
  };
}
