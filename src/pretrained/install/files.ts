import { basename, dirname, join } from 'node:path';
import { readBytes } from '../../platform/read.js';
import { decode } from '../../text/decode.js';
import { isObject, type JsonObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';
import { digestsUnder } from '../digests.js';
import { ENCODER } from '../encoder.js';
import type { Installed } from '../record.js';
import { labelsOf } from './labels.js';
import type { Source } from './source.js';

/** Full precision comes first, since that is what a model's makers measured. */
const USUAL = ['model.onnx', 'model_quantized.onnx', 'model.quant.onnx', 'model_int8.onnx', 'model_optimized.onnx'];
const MAX_MODEL_BYTES = 2 * 1024 ** 3;
const MAX_JSON_BYTES = 64 * 1024 ** 2;
const MOST_TOKENS = 512;

export interface Choices {
  label?: string[];
  /** The .onnx file, where there are several. */
  file?: string;
}

type Fetched = Pick<Installed, 'kind' | 'labels' | 'max_tokens' | 'model'>;

function objectIn(text: string, label: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Problem(`${label} is not valid JSON (${(error as Error).message})`, 'correct it, or get a whole copy');
  }
  if (!isObject(value)) throw new Problem(`${label} is not a JSON object`, 'get a whole copy of it');
  return value;
}

async function findEncoder(source: Source, candidates: readonly string[]): Promise<string | undefined> {
  const { size, sha256 } = ENCODER.files[ENCODER.onnx];
  for (const file of candidates)
    if (source.sizes.get(file) === size && (await source.sha256Of(file)) === sha256) return file;
  return undefined;
}

function chooseAmong(source: Source, candidates: readonly string[]): string {
  const usual = USUAL.flatMap((name) => [`onnx/${name}`, name]).find((file) => candidates.includes(file));
  const only = candidates.length === 1 ? candidates[0] : undefined;
  const found = usual ?? only;
  if (found) return found;
  if (candidates.length > 0)
    throw new Problem(`${source.name} has several ONNX files: ${candidates.join(', ')}`, 'choose one with --file');
  throw new Problem(
    `${source.name} has no .onnx file, at its top or under onnx/`,
    'choose an ONNX version of the model, or export one with `optimum-cli export onnx` and name that folder',
  );
}

function refuseOtherTasks(source: Source, { architectures }: JsonObject): void {
  const kinds = Array.isArray(architectures) ? architectures.map(String) : [];
  if (kinds.length > 0 && !kinds.some((kind) => /SequenceClassif|TextClassif/i.test(kind)))
    throw new Problem(
      `${source.name} is a ${kinds.join(', ')}, which does not classify text, and it is not the default encoder by its digest`,
      'choose a text-classification model, or give no name',
    );
}

/** Some models count two positions that no token may take. */
function mostTokens(config: JsonObject, tokenizer: JsonObject): number {
  const positions =
    Number(config.max_position_embeddings) - (/roberta|camembert|mpnet/.test(`${config.model_type}`) ? 2 : 0);
  return Math.min(MOST_TOKENS, ...[positions, Number(tokenizer.model_max_length)].filter((limit) => limit >= 8));
}

/** Copies what a model needs into an empty folder. The small files come first, since they may show that it cannot work. */
export async function fetchModel(source: Source, folder: string, { label = [], file }: Choices): Promise<Fetched> {
  const { sizes } = source;
  const all = [...sizes.keys()].filter((name) => /\.onnx$/i.test(name));
  const candidates = file === undefined ? all : all.filter((name) => name === file || basename(name) === file);
  if (file !== undefined && candidates.length === 0)
    throw new Problem(`${source.name} has no ${file}`, `choose among its ONNX files: ${all.join(', ') || 'none'}`);
  const encoder = await findEncoder(source, candidates);
  const onnx = encoder ?? chooseAmong(source, candidates);

  const readJson = async (name: string, isNeeded = true): Promise<JsonObject> => {
    const from = [join(dirname(onnx), name), name].find((path) => sizes.has(path));
    if (!from && !isNeeded) return {};
    if (!from) throw new Problem(`${source.name} has no ${name}`, 'choose a model that has one, or add it to a copy');
    if ((sizes.get(from) ?? 0) > MAX_JSON_BYTES) throw new Problem(`${from} is over 64 MB`, 'choose another model');
    await source.copy(from, join(folder, name));
    const text = decode(readBytes(join(folder, name), MAX_JSON_BYTES) ?? Buffer.of(), from);
    return objectIn(text, `${from} of ${source.name}`);
  };
  const config = await readJson('config.json');
  if (!encoder) refuseOtherTasks(source, config);
  else if (label.length > 0) throw new Problem('the default encoder has no labels', 'leave --label out');
  const labels = encoder ? null : labelsOf(config, label);
  const max_tokens = mostTokens(config, await readJson('tokenizer_config.json', encoder !== undefined));
  await readJson('tokenizer.json');

  // Large weights lie in a second file, which the first one names.
  const weights = [onnx, `${onnx}_data`, `${onnx}.data`].filter((name) => sizes.has(name));
  if (weights.reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0) > MAX_MODEL_BYTES)
    throw new Problem(`${onnx} is over 2 GB`, 'choose a quantized one with --file, or a smaller model');
  for (const name of weights) await source.copy(name, join(folder, basename(name)));

  const files = await digestsUnder(folder);
  for (const name of encoder ? (['tokenizer.json', 'tokenizer_config.json'] as const) : []) {
    if (files[name] !== ENCODER.files[name].sha256)
      throw new Problem(
        `${source.name} holds the default encoder, but another ${name}`,
        `take that file, byte for byte, from revision ${ENCODER.revision} of ${ENCODER.name}`,
      );
  }
  return {
    kind: encoder ? 'encoder' : 'classifier',
    labels,
    max_tokens,
    model: { folder, files, onnx: basename(onnx) },
  };
}
