// Makes schemas/, for editors, from the very schemas that check the configuration. `npm run schemas` writes them.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { parseDocument } from 'yaml';
import { sections } from '../src/config/load.js';

function withShortForms(_key, value) {
  if (typeof value?.short !== 'string') return value;
  const { short, description, default: _, ...long } = value;
  return { description, anyOf: [long, short === 'item' ? long.items : { type: short }] };
}

/** The comment above a key in the shipped file is its description. */
function describeKeys(schema, path) {
  const shipped = parseDocument(readFileSync(new URL(`../${path}.yml`, import.meta.url), 'utf8'));
  for (const { key } of shipped.contents?.items ?? []) {
    if (key.commentBefore) schema.properties[key.value].description = key.commentBefore.replace(/^ /gm, '');
  }
  return schema;
}

/** Each file's name and text. */
export function editorSchemas() {
  return sections.map(([, { path, schema }]) => {
    // Checks that JSON Schema cannot express are left to devops itself.
    const plain = toJsonSchema(schema, { typeMode: 'output', errorMode: 'ignore' });
    const text = JSON.stringify({ title: `devops: ${path}.yml`, ...describeKeys(plain, path) }, withShortForms, 2);
    return [`${basename(path)}.schema.json`, `${text}\n`];
  });
}
