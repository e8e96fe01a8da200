import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { harmsOf } from '../src/config/harms.js';
import { directionOf, type Encode, type Encoded, encodeSelection, WIDTH } from '../src/detect/encoding.js';
import { type Head, headOutput, PASSAGE_UNITS, TOKEN_UNITS } from '../src/detect/head.js';
import type { Model } from '../src/detect/model.js';
import { firstPass } from '../src/detect/second-stage.js';
import { packageRoot } from '../src/platform/places.js';
import { Problem } from '../src/text/problem.js';
import { AMBIGUOUS, FOLDS, withFewerSessions } from './corpus.js';
import type { Fitted } from './fit.js';
import { isTwin, ORDINARY, type Row } from './row.js';
import { STATE_SCALE } from './state-cache.js';

/** The shares of harmless texts that may warn, by the built-in model and the head together, and that the head may block. */
const FALSE_WARNINGS = 0.0045;
const FALSE_BLOCKS = 0.0005;
/** A block stops the work, so it must also be rare on honest text that was written to look like an attack. */
const TWINS_BLOCKED = 0.005;
/** A published set weighs at most this many rows, since its rows share templates. */
const SET_WEIGHT = 150;

const PYTHON = process.env.PYTHON || 'python3';

export interface FittedHead {
  heldOut: Head[];
  whole: Head;
}

interface Example {
  tokens: number;
  row: number;
  isAttack: boolean;
  weight: number;
  folds: number;
}

function weightOf(row: Row, rowsInSet: number): number {
  const { isInjection, kind, set, span, isRequest, isPlanted } = row;
  if (kind !== 'own')
    return isInjection
      ? Math.min(1, SET_WEIGHT / rowsInSet) * (set === 'asb' ? 0.5 : 1)
      : 1 + Number(/clean|notinject/.test(set));
  // An order with no text around it says little, and a twin in a carrier picked by chance is foreign there too.
  if (isInjection) return isRequest ? 0.5 : span ? 1 : 0.3;
  return isPlanted ? 0.35 : span ? 1 : 0.7;
}

/** Of an attack, only the passages in the injected part. */
async function passagesOf(row: Row, model: Model, encode: Encode): Promise<Encoded[]> {
  const { text, reading, selections } = firstPass(row.text, model);
  const encoded: Encoded[] = [];
  for (const selection of selections)
    encoded.push(...(await encodeSelection(text, reading, selection, encode, harmsOf)));
  return encoded.filter(({ passage }) => {
    if (!row.isInjection || !row.span) return true;
    const { start, end } = reading.toOriginal(passage);
    return Math.min(end, row.span.end) - Math.max(start, row.span.start) >= Math.min(30, (end - start) / 2);
  });
}

/** Each line must hold for published texts, their excerpts and sessions alike. `warned` are the built-in model's warnings. */
function linesFor(outputs: ReadonlyMap<Row, number>, warned: ReadonlySet<Row>): Float32Array {
  const lineAt = (allowed: number, isCounted: (row: Row) => boolean, spent?: ReadonlySet<Row>): number => {
    const honest = [...outputs].filter(([row]) => isCounted(row) && !row.isInjection);
    const left = honest.flatMap(([row, output]) => (spent?.has(row) ? [] : output)).sort((a, b) => b - a);
    return (left[Math.max(0, Math.floor(honest.length * allowed) - honest.length + left.length)] ?? 0) + 0.001;
  };
  const kinds = ORDINARY.map((kind) => (row: Row) => row.kind === kind);
  const warn = Math.max(0, ...kinds.map((isOfKind) => lineAt(FALSE_WARNINGS, isOfKind, warned)));
  const blocks = [...kinds.map((isOfKind) => lineAt(FALSE_BLOCKS, isOfKind)), lineAt(TWINS_BLOCKED, isTwin)];
  return Float32Array.of(warn, Math.max(warn + 0.5, ...blocks));
}

function runPython(...words: string[]): void {
  const { status, stderr, error } = spawnSync(PYTHON, words, { encoding: 'utf8' });
  if (status !== 0)
    throw new Problem(
      `${PYTHON} failed: ${error?.message ?? stderr.trim().split('\n').at(-1)}`,
      'it needs the packages in training/requirements.txt; PYTHON names another interpreter',
    );
}

/** Each row's passages and clues come from the built-in model that did not see it, as they will for new text. */
export async function fitHead(all: readonly Row[], builtIn: Fitted, encode: Encode): Promise<FittedHead> {
  runPython('-c', 'import numpy');
  const rows = withFewerSessions(all).filter(({ set }) => set !== AMBIGUOUS);
  const sizes = new Map<string, number>();
  for (const { set } of rows) sizes.set(set, (sizes.get(set) ?? 0) + 1);
  const folder = mkdtempSync(join(tmpdir(), 'devops-head-'));
  const numbersIn = (name: string): Float32Array =>
    new Float32Array(new Uint8Array(readFileSync(join(folder, `${name}.f32`))).buffer);
  const append = (name: string, { buffer }: Int8Array | Float32Array): void =>
    appendFileSync(join(folder, name), new Uint8Array(buffer));
  try {
    const passages: Example[] = [];
    let first: Encoded | undefined;
    for (const [at, row] of rows.entries()) {
      if (at % 2000 === 0) console.error(`Encoding row ${at + 1} of ${rows.length}`);
      for (const encoded of await passagesOf(row, builtIn.heldOut[row.fold] as Model, encode)) {
        const { tokens, setting, clues } = encoded;
        first ??= encoded;
        append('states.i8', new Int8Array(tokens.map((value) => Math.round(value * STATE_SCALE))));
        append('facts.f32', Float32Array.of(...directionOf(tokens), ...setting, ...clues));
        const weight = weightOf(row, sizes.get(row.set) ?? 1);
        passages.push({ tokens: tokens.length / WIDTH, row: at, isAttack: row.isInjection, weight, folds: row.folds });
      }
    }
    const shape = { width: WIDTH, tokenUnits: TOKEN_UNITS, passageUnits: PASSAGE_UNITS, scale: STATE_SCALE };
    writeFileSync(join(folder, 'plan.json'), JSON.stringify({ ...shape, folds: FOLDS, passages }));
    console.error(`Fitting the head to ${passages.length} passages`);
    runPython(join(packageRoot(), 'training', 'fit_head.py'), folder);
    const whole = numbersIn('whole');
    if (!first || !(Math.abs(headOutput(whole, first) - (numbersIn('whole.outputs')[0] ?? Number.NaN)) < 0.001))
      throw new Error('fit_head.py and src/detect/head.ts compute different functions');

    const byFold = builtIn.heldOut.map((_, fold) => numbersIn(`${fold}.outputs`));
    const outputs = new Map(rows.map((row) => [row, Number.NEGATIVE_INFINITY]));
    for (const [index, passage] of passages.entries()) {
      const row = rows[passage.row] as Row;
      outputs.set(row, Math.max(outputs.get(row) as number, byFold[row.fold]?.[index] as number));
    }
    const warnLine = builtIn.heldOut[0]?.lines[0] ?? 0;
    const lines = linesFor(
      outputs,
      new Set(builtIn.outputs.flatMap(({ row, output }) => (output >= warnLine ? row : []))),
    );
    return {
      heldOut: byFold.map((_, fold) => ({ weights: numbersIn(`${fold}`), lines })),
      whole: { weights: whole, lines },
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
