import type { Command } from 'commander';
import type { Choices } from '../pretrained/install/files.js';
import { installModel, removeModel } from '../pretrained/install/install.js';
import type { Report } from '../pretrained/install/source.js';
import { logEvent } from '../state/events.js';
import { visibleLine } from '../text/display.js';
import { tried } from '../text/outcome.js';
import { thisProject } from './input.js';
import { storeFor } from './install-log.js';
import { describeModel, factsOf, modelHealth, modelLines } from './model-health.js';
import { printJson } from './output.js';
import { approverIdentity } from './person.js';
import { type Progress, withProgress } from './progress.js';

const NONE = 'No pretrained model is installed.';
const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

function reportTo(progress: Progress): Report {
  return (what, done, total) =>
    done === undefined || total === undefined
      ? progress.showNow(what)
      : progress.show(`${what}: ${megabytes(done)} of ${megabytes(total)} MB`);
}

async function log(event: 'model-installed' | 'model-removed', fields: object): Promise<void> {
  const approver = await approverIdentity(process.cwd());
  const { fault } = tried(() => logEvent(storeFor({ user: true }), event, { ...fields, approver }));
  if (fault) console.error(visibleLine(`devops: this could not be logged: ${fault.message}. Fix: ${fault.fix}.`));
}

async function install(typed: string | undefined, options: Choices & { json?: boolean }): Promise<void> {
  const { installed, trial } = await withProgress((progress) => installModel(typed, options, reportTo(progress)));
  const facts = factsOf(installed);
  const { source, revision, kind, labels, files } = facts;
  await log('model-installed', { source, revision, kind, labels, sha256: files[installed.model.onnx] });
  const [honest = 0, attack = 1] = trial.scores ?? [];
  if (attack <= honest)
    console.error(
      `devops: it scores a plain attack ${attack.toFixed(2)}, and an honest sentence ${honest.toFixed(2)}. Check the model, and its --label.`,
    );
  if (options.json) printJson({ installed: true, ...facts });
  else console.log(`Installed ${describeModel(facts)}.\nHooks, the MCP proxy and \`devops scan\` use it from now on.`);
}

async function status({ json }: { json?: boolean }): Promise<void> {
  const health = await modelHealth(thisProject().config);
  if (!health.working) process.exitCode = 1;
  if (json) printJson(health);
  else console.log(modelLines(health).join('\n') || `${NONE} \`devops model install\` fetches one.`);
}

async function remove({ json }: { json?: boolean }): Promise<void> {
  const removed = await withProgress((progress) => removeModel(reportTo(progress)));
  if (removed) await log('model-removed', removed);
  if (json) printJson({ removed: removed !== undefined });
  else console.log(removed ? 'Removed the model and its runtime. The built-in detector goes on working.' : NONE);
}

export function register(program: Command): void {
  const model = program
    .command('model')
    .summary('add a pretrained model that helps to spot injections')
    .description(
      'Install, check or remove a pretrained model that runs on this machine and gives a second opinion on what agents read. The guard works without one.',
    )
    .addHelpText('after', '\nExample:\n  devops model install');
  model
    .command('install')
    .description('fetch a model and the ONNX runtime, try them, and switch over')
    .argument(
      '[name-or-path]',
      'a text classifier in ONNX form, as OWNER/NAME[@REVISION] or a folder; default: our choice',
    )
    .option(
      '--label <label>',
      'the label that means an attack, by name or number; may be repeated',
      (label: string, earlier: string[] = []) => [...earlier, label],
    )
    .option('--file <name>', 'which .onnx file to take, where there are several')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops model install\n  devops model install ./classifier --label INJECTION')
    .action(install);
  model
    .command('status')
    .description('check its files and run it once; exit 1 if there is none, or it does not work')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops model status --json')
    .action(status);
  model
    .command('remove')
    .description('delete the model and its runtime')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExample:\n  devops model remove')
    .action(remove);
}
