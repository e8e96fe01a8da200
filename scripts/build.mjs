// Builds dist/: the hook, the resident and the commands as CommonJS bundles, which start fastest, and the library as a module.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const common = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };
const modules = {
  ...common,
  format: 'esm',
  packages: 'external',
  outdir: 'dist',
  banner: { js: "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);" },
};

const bundles = {
  ...common,
  outExtension: { '.js': '.cjs' },
  mainFields: ['module', 'main'],
  minify: true,
  metafile: true,
};

// Few events need these libraries, and every cold hook would pay for reading them. Each becomes a bundle of its own.
const RARE =
  /^(?:yaml|re2js|\.\/confusables\.json|validator|proper-lockfile|@lezer|sucrase|sql-parser-cst|@secretlint|@decimalturn)(?:\/|$)/;
const rare = {};
const setRareAside = ({ onResolve }) =>
  onResolve({ filter: RARE }, ({ path, resolveDir }) => {
    const name = path.match(/\w+/g).join('-');
    rare[name] = path.startsWith('.') ? `${resolveDir}/${path}` : path;
    return { path: `./rare/${name}.${path.endsWith('.json') ? 'json' : 'cjs'}`, external: true };
  });

const scripts = {
  ...bundles,
  outdir: 'dist',
  define: { 'import.meta.url': 'importMetaUrl' },
  banner: { js: "const importMetaUrl = require('node:url').pathToFileURL(__filename).href;" },
  plugins: [{ name: 'rare', setup: setRareAside }],
};
const hooks = await build({
  ...scripts,
  entryPoints: {
    hook: 'src/hook.ts',
    cold: 'src/resident/cold.ts',
    compile: 'src/resident/compile.ts',
    resident: 'src/resident/main.ts',
    'model-helper': 'src/resident/model-helper.ts',
    'port-relay': 'src/confine/port-relay.ts',
  },
});
const cli = await build({
  ...scripts,
  entryPoints: { commands: 'src/cli/main.ts' },
  external: ['hono', '@hono/*', '@opentelemetry/*', '@anthropic-ai/sandbox-runtime/*'],
  // A script that is loaded from a code cache cannot import.
  supported: { 'dynamic-import': false },
});
const libraries = await build({ ...bundles, entryPoints: rare, outdir: 'dist/rare', loader: { '.json': 'copy' } });
// esbuild escapes other characters in strings, but not in regular expressions.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const file of [hooks, cli, libraries].flatMap(({ metafile }) => Object.keys(metafile.outputs))) {
  if (file.endsWith('.cjs')) writeFileSync(file, readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped));
}
await build({ ...modules, entryPoints: { cli: 'src/cli.ts' }, define: { __dirname: 'import.meta.dirname' } });
await build({ ...modules, entryPoints: { index: 'src/index.ts', 'span-sender': 'src/telemetry/span-sender.ts' } });
execFileSync('node_modules/.bin/tsc', ['--project', 'tsconfig.types.json'], { stdio: 'inherit' });

await build({ ...modules, entryPoints: { load: 'src/config/load.ts' } });
const { parseShippedFiles } = await import('../dist/load.js');
mkdirSync('dist/parsed');
for (const [name, files] of parseShippedFiles()) writeFileSync(`dist/parsed/${name}`, JSON.stringify(files));
rmSync('dist/load.js');
execFileSync(process.execPath, ['dist/compile.cjs'], { stdio: 'inherit', env: { ...process.env, NODE_OPTIONS: '' } });

function writeNotices(name, ...builds) {
  const bundled = new Set(
    builds
      .flatMap(({ metafile }) => Object.keys(metafile.inputs))
      .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const notices = [...bundled].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
  });
  notices.push(`Unicode confusables data\n\n${readFileSync('src/text/confusables.LICENSE', 'utf8')}`);
  writeFileSync(`dist/${name}.LICENSES.txt`, notices.join('\n\n'));
}
writeNotices('hook', hooks, libraries);
writeNotices('cli', cli);
