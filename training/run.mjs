// Runs one of the TypeScript commands in this folder. It is built into dist/, from where the code finds the package.
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const [command] = process.argv.splice(2, 1);
const built = new URL(`../dist/training-${process.pid}.js`, import.meta.url);
await build({
  entryPoints: [fileURLToPath(new URL(`${command}.ts`, import.meta.url))],
  outfile: fileURLToPath(built),
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
});
try {
  await import(built);
} catch (error) {
  console.error(error.fix ? `${error.message}\n${error.fix}` : error);
  process.exitCode = 1;
} finally {
  rmSync(built, { force: true });
}
