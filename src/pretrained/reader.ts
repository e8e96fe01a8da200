import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { shippedHead } from '../config/model.js';
import type { Reader } from '../detect/second-stage.js';
import { messageOf, Problem } from '../text/problem.js';
import { verifyFolder } from './digests.js';
import { ENCODER } from './encoder.js';
import { type Installed, type Labels, REINSTALL, readRecord } from './record.js';

// The runtime is no dependency of ours, so these are the parts of its types that we use.
interface Tensor {
  type: string;
  data: Float32Array;
  dims: readonly number[];
}
interface Input {
  name: string;
  type?: string;
  shape?: readonly (number | string)[];
}
interface Session {
  inputMetadata: readonly Input[];
  outputNames: readonly string[];
  run(feeds: Record<string, Tensor>, outputs: readonly string[]): Promise<Record<string, Tensor>>;
}
interface Onnx {
  InferenceSession: { create(path: string, options: object): Promise<Session> };
  Tensor: new (type: string, data: BigInt64Array | Int32Array, dims: readonly number[]) => Tensor;
}
interface Tokenizer {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
}
interface Tokenizers {
  Tokenizer: new (tokenizer: object, config: object) => Tokenizer;
}

type Run = (text: string, mostTokens: number, output: string) => Promise<Tensor>;

const ONE_THREAD = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 };
/** No token is longer than this on average, and tokenizing what will be cut is wasted. */
const CHARS_PER_TOKEN = 32;
const ANOTHER_MODEL = 'choose a text-classification model in ONNX form';

/** What each input that we can feed holds, for a token. */
const INPUTS = new Map<string, (id: number | undefined) => number>([
  ['input_ids', (id) => id ?? 0],
  ['attention_mask', (id) => Number(id !== undefined)],
  ['token_type_ids', () => 0],
]);

async function attempt<Result>(what: string, fix: string, step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(`${what}: ${messageOf(error).split('\n')[0]}`, fix);
  }
}

function loadRuntime(folder: string): [Onnx, Tokenizers] {
  // Its native library would otherwise report to its makers.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const load = createRequire(join(folder, 'package.json'));
  return [load('onnxruntime-node'), load('@huggingface/tokenizers')];
}

function tokenizerIn({ folder, files }: Installed['model'], { Tokenizer }: Tokenizers): Tokenizer {
  const json = (name: string): object =>
    name in files ? JSON.parse(readFileSync(join(folder, name), 'utf8').trimStart()) : {};
  return new Tokenizer(json('tokenizer.json'), json('tokenizer_config.json'));
}

/** Cuts the text's own tokens, and keeps the marks that close it. */
function cutter(tokenizer: Tokenizer): (text: string, most: number) => number[] {
  const marked = tokenizer.encode('a').ids;
  const own = tokenizer.encode('a', { add_special_tokens: false }).ids;
  const closing = marked.length - 1 - marked.lastIndexOf(own.at(-1) ?? -1);
  return (text, most) => {
    const { ids } = tokenizer.encode(text.slice(0, most * CHARS_PER_TOKEN).toWellFormed());
    return ids.length > most ? [...ids.slice(0, most - closing), ...ids.slice(ids.length - closing)] : ids;
  };
}

function runner({ Tensor }: Onnx, session: Session, tokenizer: Tokenizer): Run {
  const inputs = session.inputMetadata.map(({ name, type = '', shape }) => {
    const fill = INPUTS.get(name);
    if (!fill || !/^int(?:32|64)$/.test(type))
      throw new Problem(`the model takes an input that we cannot give: ${name} (${type})`, ANOTHER_MODEL);
    return { name, type, fill, length: shape?.[1] };
  });
  const [fixed] = inputs.flatMap(({ length }) => (typeof length === 'number' && length > 0 ? length : []));
  const cut = cutter(tokenizer);
  return async (text, mostTokens, output) => {
    const ids = cut(text, Math.min(mostTokens, fixed ?? mostTokens));
    const length = fixed ?? ids.length;
    const feeds = inputs.map(({ name, type, fill }) => {
      const values = Array.from({ length }, (_, at) => fill(ids[at]));
      const data = type === 'int64' ? BigInt64Array.from(values, BigInt) : Int32Array.from(values);
      return [name, new Tensor(type, data, [1, length])];
    });
    return (await session.run(Object.fromEntries(feeds), [output]))[output] as Tensor;
  };
}

function chanceOfAttack({ type, data, dims }: Tensor, labels: Labels, isChance: boolean): number {
  const expected = labels.count === null ? [1, 2] : [labels.count];
  if (type !== 'float32' || dims.length > 2 || !expected.includes(data.length))
    throw new Problem(
      `the model gives ${type} of shape [${dims.join(', ')}], not ${expected.join(' or ')} scores in float32`,
      ANOTHER_MODEL,
    );
  const values = Array.from(data);
  const isIndependent = labels.independent || values.length === 1;
  const highest = Math.max(...values);
  const total = values.reduce((sum, value) => sum + Math.exp(value - highest), 0);
  const chances = (values.length === 1 ? values : values.filter((_, at) => labels.attack.includes(at))).map((value) =>
    isChance ? value : isIndependent ? 1 / (1 + Math.exp(-value)) : Math.exp(value - highest) / total,
  );
  const chance = isIndependent ? Math.max(...chances) : chances.reduce((sum, one) => sum + one, 0);
  if (!(chance >= 0 && chance <= 1.001)) throw new Problem(`the model gives the score ${chance}`, ANOTHER_MODEL);
  return Math.min(chance, 1);
}

/** Checks every file, then loads native code into this process. The product does so only in a helper of its own. */
export async function openReader({ model, runtime, labels, max_tokens: most }: Installed): Promise<Reader> {
  await attempt('its files cannot be read', REINSTALL, async () => {
    await verifyFolder(runtime);
    await verifyFolder(model);
  });
  const [onnx, tokenizers] = await attempt(
    'the ONNX runtime does not load',
    `on Linux it needs glibc and libstdc++; then ${REINSTALL}`,
    () => loadRuntime(runtime.folder),
  );
  const session = await attempt(`${model.onnx} does not load`, ANOTHER_MODEL, () =>
    onnx.InferenceSession.create(join(model.folder, model.onnx), ONE_THREAD),
  );
  const run = await attempt('tokenizer.json does not load', 'choose a model with a fast tokenizer', () =>
    runner(onnx, session, tokenizerIn(model, tokenizers)),
  );
  if (labels) {
    const output = session.outputNames.find((name) => name === 'logits') ?? session.outputNames[0] ?? '';
    const classify = async (text: string): Promise<number> =>
      chanceOfAttack(await run(text, most, output), labels, /prob/i.test(output));
    return { kind: 'classifier', classify };
  }
  if (model.files[model.onnx] !== ENCODER.files[ENCODER.onnx].sha256)
    throw new Problem('this release was made for another encoder', 'run `devops model install`');
  const encode = async (text: string, mostTokens: number): Promise<Float32Array> =>
    (await run(text, Math.min(mostTokens, most), 'last_hidden_state')).data;
  return { kind: 'encoder', head: shippedHead(), encode };
}

/** For training and benchmarks: the model that `devops model install` has put in place for this user. */
export function installedReader(): Promise<Reader> {
  const installed = readRecord();
  if (!installed) throw new Problem('no pretrained model is installed', 'run `devops model install`');
  return openReader(installed);
}
