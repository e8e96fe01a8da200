import { isObject, type JsonObject } from '../../text/json.js';
import { Problem } from '../../text/problem.js';
import type { Labels } from '../record.js';

const ATTACK = /inject|jailbreak|malicious|attack|adversarial|unsafe|harmful/i;
const HONEST =
  /^(?:no[nt]?[-_ ]?(?=inject|jail|malic|attack|advers|harm)|(?:safe|benign|legit\w*|clean|normal|harmless)$)/i;

function namesIn({ id2label }: JsonObject): string[] | undefined {
  if (!isObject(id2label)) return undefined;
  const names = Object.keys(id2label).map((_, at) => id2label[at]);
  if (names.length > 0 && names.every((name) => typeof name === 'string')) return names;
  throw new Problem('id2label in config.json does not name the labels from 0 up', 'mend it in a copy of the model');
}

/** Undefined where the names do not say. */
function attacksAmong(names: readonly string[]): string[] | undefined {
  const others = names.filter((name) => !HONEST.test(name));
  const named = others.filter((name) => ATTACK.test(name));
  if (named.length > 0) return named;
  if (names.length === 2 && others.length === 1) return others;
  return names.length <= 2 && names.every((name, at) => name.toUpperCase().replace('LABEL_', '') === String(at))
    ? names.slice(-1)
    : undefined;
}

/** Which outputs of a classifier mean an attack. `chosen` has names or numbers, from `--label`. */
export function labelsOf(config: JsonObject, chosen: readonly string[]): Labels {
  const given = namesIn(config);
  // Transformers leaves its two default labels out of config.json.
  const all = given ?? ['LABEL_0', 'LABEL_1'];
  const find = (typed: string): string => {
    const found = all.find((name) => name.toLowerCase() === typed.toLowerCase());
    const name = found ?? all.find((_, at) => String(at) === typed);
    if (name === undefined) throw new Problem(`the model has no label ${typed}`, `choose among ${all.join(', ')}`);
    return name;
  };
  const names = chosen.length > 0 ? [...new Set(chosen.map(find))] : attacksAmong(all);
  if (!names)
    throw new Problem(
      `it is not clear which label means an attack: ${all.slice(0, 20).join(', ')}`,
      'name it with --label, if this is a classifier of prompt injections',
    );
  const independent = config.problem_type === 'multi_label_classification';
  if (!independent && all.length > 1 && names.length === all.length)
    throw new Problem('every label would mean an attack', 'name only those that do with --label');
  return { attack: names.map((name) => all.indexOf(name)), names, count: given?.length ?? null, independent };
}
