// The few shapes of shell syntax that matter for effects.

export type Part =
  | { kind: 'text'; text: string; isQuoted: boolean }
  | {
      kind: 'variable';
      name: string;
      isQuoted: boolean;
      /** The word of `${X:-y}`, or of `${X:=y}`, which also `assigns` it. */
      fallback?: Word;
      assigns?: boolean;
      /** The word of `${X:+y}`. */
      ifSet?: Word;
      /** `${!X}`: the variable that X names. */
      isIndirect?: boolean;
      /** The words of an operation such as `${X%y}`, whose result we do not work out. */
      changes?: Word[];
    }
  | { kind: 'output'; script: Node; isQuoted: boolean }
  | { kind: 'pipe'; script: Node; writes: boolean }
  /** Arithmetic or a length: harmless text, whatever runs to make it. */
  | { kind: 'number'; scripts: Node[] }
  /** Text whose expansions the parser left unread. Unless it `isPlain`, reading them does not tell all that it does. */
  | { kind: 'unread'; text: string; isPlain: boolean };

export interface Word {
  parts: Part[];
  /** Has an unquoted glob or brace expansion. */
  expands: boolean;
}

export interface Assignment {
  name: string;
  values: Word[];
  isPlain: boolean;
}

export interface Redirect {
  kind: 'read' | 'write' | 'append' | 'text';
  word: Word;
  /** It moves standard input or output, not some other descriptor. */
  isStandard: boolean;
}

export type Node =
  | { kind: 'command'; assignments: Assignment[]; words: Word[]; redirects: Redirect[] }
  | { kind: 'sequence' | 'pipeline'; nodes: Node[] }
  | { kind: 'chain'; nodes: Node[]; operators: readonly string[] }
  | { kind: 'subshell' | 'branch' | 'loop'; body: Node }
  | { kind: 'for'; name: string; words: Word[]; body: Node }
  | { kind: 'function'; name: string; body: Node }
  | { kind: 'redirected'; body: Node; redirects: Redirect[] }
  | { kind: 'expansion'; words: Word[] }
  /** Text and variables are taken for numbers here. */
  | { kind: 'arithmetic'; text: string }
  /** Syntax that we do not know. `guess` is the text in it that may be commands. */
  | { kind: 'broken'; guess?: string };

export const sequence = (nodes: Node[]): Node => ({ kind: 'sequence', nodes });
export const wordOf = (...parts: Part[]): Word => ({ parts, expands: false });
export const literal = (text: string): Word => wordOf({ kind: 'text', text, isQuoted: true });
export const refused = (guess?: string): Part => ({ kind: 'number', scripts: [{ kind: 'broken', guess }] });

/** Expands words for what that runs, and drops the result. */
export const expanding = (...values: Word[]): Node => ({ kind: 'expansion', words: values });
