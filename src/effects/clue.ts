/** Something that the text of a piece of code shows it would do. The shell analysis judges each like an argument. */
export type Clue =
  | {
      /**
       * `fetch` and `send` have a URL or host. `read`, `write` and `delete` (recursive) have a path, which may start
       * with `~`. `shell` has a command line, and `sql` a query.
       */
      kind: 'fetch' | 'send' | 'read' | 'write' | 'delete' | 'shell' | 'sql';
      value: string;
    }
  | { kind: 'command'; words: string[] }
  /** It has a library do this, to a target that is not followed. */
  | { kind: 'deploy' | 'install' | 'publish' | 'merge' | 'post' | 'db-mutate' | 'tamper' }
  /** It prints or sends the whole environment; it sends a secret variable; it runs code that it decodes or downloads. */
  | { kind: 'environment' | 'secret' | 'unresolved' };
