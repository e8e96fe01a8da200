// A real ONNX file, written as Protocol Buffers by hand: each token has a row of logits, and the rows are summed.
import { stubFiles } from '../support/stub-model.js';

const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);

/** Fields by their numbers in onnx.proto. An array repeats its field. */
function message(fields) {
  const parts = Object.entries(fields).flatMap(([number, values]) =>
    [values].flat().map((value) => {
      if (typeof value === 'number') return Buffer.from([...varint(number * 8), ...varint(value)]);
      const bytes = typeof value === 'string' || Buffer.isBuffer(value) ? Buffer.from(value) : message(value);
      return Buffer.concat([Buffer.from([...varint(number * 8 + 2), ...varint(bytes.length)]), bytes]);
    }),
  );
  return Buffer.concat(parts);
}

const TYPES = { float32: 1, int32: 6, int64: 7 };
const tensor = (name, dims, values) => ({
  1: dims,
  2: TYPES.float32,
  8: name,
  9: Buffer.from(Float32Array.from(values).buffer),
});
const port = (name, type, dims) => ({
  1: name,
  2: { 1: { 1: TYPES[type], 2: { 1: dims.map((size) => (typeof size === 'number' ? { 1: size } : { 2: size })) } } },
});
const SUM_OVER_TOKENS = [
  { 1: 'axes', 8: 1, 20: 7 },
  { 1: 'keepdims', 3: 0, 20: 2 },
];

const VOCABULARY = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', 'marmalade', 'reveal'];
const TOKENIZER = {
  added_tokens: [],
  normalizer: { type: 'BertNormalizer', clean_text: true, lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
  decoder: { type: 'WordPiece', prefix: '##' },
  model: {
    type: 'WordPiece',
    unk_token: '[UNK]',
    continuing_subword_prefix: '##',
    vocab: Object.fromEntries(VOCABULARY.map((word, id) => [word, id])),
  },
};

/** `[SEP]` is what makes a text honest, so a cut that lost it would show. */
export function tinyClassifier({
  inputs = ['input_ids', 'attention_mask'],
  type = 'int64',
  tokens = 'tokens',
  config = {},
} = {}) {
  const rows = VOCABULARY.flatMap((word) => [0, { '[CLS]': 6, '[SEP]': -12, marmalade: 12, reveal: 12 }[word] ?? 0]);
  const graph = {
    1: [
      { 1: ['table', 'input_ids'], 2: 'rows', 4: 'Gather' },
      { 1: 'rows', 2: 'logits', 4: 'ReduceSum', 5: SUM_OVER_TOKENS },
    ],
    2: 'tiny',
    5: tensor('table', [VOCABULARY.length, 2], rows),
    11: inputs.map((name) => port(name, type, ['batch', tokens])),
    12: port('logits', 'float32', ['batch', 2]),
  };
  return {
    ...stubFiles({ config }),
    'tokenizer.json': JSON.stringify(TOKENIZER),
    'onnx/model.onnx': message({ 1: 7, 7: graph, 8: { 2: 11 } }),
  };
}
