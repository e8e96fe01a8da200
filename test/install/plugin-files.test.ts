import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pluginFiles } from '../../src/install/plugins/files.js';

const root = join(import.meta.dirname, '../..');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

test.each(Object.entries(pluginFiles(manifest)))('%s is packed, and in step with init', async (name, content) => {
  const text = `${JSON.stringify(content, null, 2)}\n`;
  await expect(text, 'run `npm run plugins`').toMatchFileSnapshot(join(root, name));
  expect(text).not.toContain(root);
  expect(manifest.files).toContain(name.split('/')[0]);
});
