/** Says what is under way. `done` and `total` are bytes. */
export type Report = (what: string, done?: number, total?: number) => void;

/** Where a model's files come from. */
export interface Source {
  /** A name on the hub, or a folder. */
  name: string;
  revision: string | null;
  /** The size of each file, by its path. */
  sizes: ReadonlyMap<string, number>;
  sha256Of(file: string): Promise<string | undefined>;
  /** Puts a whole, checked copy at `to`. */
  copy(file: string, to: string): Promise<void>;
}
