import * as v from 'valibot';
import {
  ARGUMENT_CLASSES,
  DOINGS,
  ECOSYSTEMS,
  LANGUAGES,
  type OptionWord,
  PRINTS,
  type Program,
  type Programs,
  READERS,
  ROLES,
  SELECTIONS,
  SWITCHES,
  type Table,
} from '../effects/programs.js';
import { programsMeanwhile } from './program-changes.js';
import { choice, fields, flag, listOf, name, orShort, type Section } from './section.js';

/** Words separated by spaces, or a list of them. */
function words<Word extends string>(options: readonly Word[]): v.GenericSchema<unknown, Word[]> {
  return v.pipe(
    v.unknown(),
    v.transform((input) => (typeof input === 'string' ? input.trim().split(/[\s,]+/) : input)),
    v.array(choice(options), 'expected words separated by spaces'),
    orShort('string'),
  );
}

function table<Row>(row: v.GenericSchema<unknown, Row>): v.GenericSchema<unknown, Table<Row>> {
  return v.record(v.string(), row, 'expected "names: row" lines');
}

const optionWords = words<OptionWord>([
  ...ROLES,
  ...SWITCHES,
  ...DOINGS.flatMap((doing) => [`+${doing}`, `=${doing}`] as const),
]);

const program: v.GenericSchema<unknown, Program> = v.pipe(
  v.unknown(),
  v.transform((input): unknown => (typeof input === 'string' ? { does: input } : input)),
  fields({
    replace: v.optional(flag),
    does: v.optional(choice(DOINGS)),
    bare: v.optional(choice(DOINGS)),
    always: v.optional(optionWords),
    operands: v.optional(words(ROLES)),
    last: v.optional(choice(ROLES)),
    options: v.optional(table(optionWords)),
    commands: v.optional(table(v.lazy(() => program))),
    verbs: v.optional(table(v.lazy(() => program))),
    language: v.optional(choice(LANGUAGES)),
    stdin: v.optional(choice(['code', 'sql', 'patch'])),
    ecosystem: v.optional(choice(ECOSYSTEMS)),
    prints: v.optional(choice(PRINTS)),
    reader: v.optional(choice(READERS)),
  }),
  orShort('string'),
);

/** Names are in lower case, since some file systems ignore it. Rows stay JSON: a hook reads a few of a thousand. */
function packed(rows: Table<Program>): Table<string> {
  return Object.fromEntries(Object.entries(rows).map(([names, row]) => [names.toLowerCase(), JSON.stringify(row)]));
}

const schema = fields({
  programs: v.optional(v.pipe(table(program), v.transform(packed))),
  variables: v.optional(table(optionWords)),
  unknown_programs: v.optional(fields(Object.fromEntries(ARGUMENT_CLASSES.map((list) => [list, listOf(name)]))), {}),
  runners: listOf(
    fields({
      programs: listOf(name),
      when: listOf(name),
      anywhere: listOf(name),
      beside: listOf(name),
      options: listOf(name),
      operands: v.optional(v.boolean(), false),
      selects: v.optional(choice(SELECTIONS)),
    }),
  ),
  common_tools: v.optional(fields(Object.fromEntries(ECOSYSTEMS.map((ecosystem) => [ecosystem, listOf(name)]))), {}),
});

export const programs: Section<v.InferOutput<typeof schema>, Programs> = {
  path: 'governance/programs',
  schema,
  empty: { runners: [], tables: [], additions: [], variables: [], commonTools: [], argumentWords: new Set() },
  merge(base, file, layer) {
    const merged = { ...base, runners: [...base.runners, ...file.runners] };
    if (file.programs && layer.isTrusted) merged.tables = [...base.tables, file.programs];
    else if (file.programs) {
      merged.additions = [...base.additions, file.programs];
      const rows = Object.values(file.programs).join();
      if (/"=?(?:nothing|fetch)"/.test(rows)) layer.mayLoosen('calling programs read-only');
      if (rows.includes('"replace":true')) layer.mayLoosen('replacing rows');
    }
    if (file.variables && layer.mayLoosen('the roles of variables'))
      merged.variables = [...base.variables, file.variables];
    const tools = Object.entries(file.common_tools).flatMap(([ecosystem, names]) =>
      names.map((tool) => `${ecosystem} ${tool}`),
    );
    if (tools.length > 0 && layer.mayLoosen('common_tools')) merged.commonTools = [...base.commonTools, ...tools];
    const argumentWords = Object.entries(file.unknown_programs).flatMap(([list, lines]) =>
      lines.flatMap((line) => line.toLowerCase().split(/\s+/)).map((word) => `${list} ${word}`),
    );
    if (argumentWords.length > 0 && layer.mayLoosen('unknown_programs'))
      merged.argumentWords = new Set([...base.argumentWords, ...argumentWords]);
    return merged;
  },
  stricter: programsMeanwhile,
};
