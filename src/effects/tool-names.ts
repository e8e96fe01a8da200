const READING = `get list search fetch view query resolve snapshot screenshot info status read find show describe lookup
  look inspect count grep glob stat diff compare browse retrieve explain overview summary details history logs docs
  documentation whoami help tree peek preview messages requests exists schema schemas stats metadata definition
  references hover diagnostics think thinking sequentialthinking wait sleep ping health healthcheck
  recall outline symbols`;

/** These change something wherever they stand in a name. */
const CHANGING = `create delete remove write edit add insert upsert send publish destroy drop execute exec eval evaluate
  submit approve reject cancel rename modify replace append upload kill terminate revoke invite assign unassign
  uninstall restart reset purge erase wipe truncate enable disable save put set update apply mutate move pay
  click subscribe unsubscribe rerun rotate generate dismiss clear mark prune flush activate deactivate overwrite notify`;

/** These are also nouns, which they are taken for only after a reading verb: `get_commit`, but `commit_status`. */
const EITHER = `commit merge push post comment reply run deploy release install start stop close open lock unlock fork
  transfer trigger schedule archive restore import export sync patch share forward email message label tag star grant
  refund charge order book build launch call invoke dispatch change fix press type fill drag navigate download copy
  store claim accept complete review report record register request react pin block ban join leave rebase revert
  checkout rollback migrate scale provision refresh manage toggle link attach respond answer make new log upgrade`;

/** `resolve` looks a name up, unless its object is something that can be settled. */
const SETTLED = /^(?:thread|issue|comment|incident|alert|conflict|ticket|conversation|discussion|review|error)s?$/;
const JOINING = ['and', 'or', 'then'];
const CLOSING_VERBS = ['read', 'get', 'list', 'search', 'view', 'show', 'describe'];
const has = (list: string, word: string): boolean => new RegExp(`(?:^|\\s)${word}(?:\\s|$)`).test(list);

/** Where a single `-` or `_` follows the server's name, that name cannot be told apart and is read with the rest. */
function wordsOf(toolName: string): string[] {
  const parts = toolName.split('__');
  return (parts.length > 1 ? parts.slice(parts[0] === 'mcp' ? 2 : 1).join('_') : toolName)
    .replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$2 ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

const STORED_SECRET =
  /(?:^| )(?:secrets?|passwords?|credentials?|(?:api|private|access|secret) keys?|(?:access|auth|api|refresh) tokens?|connection (?:string|uri))(?: values?| version| by \w+)?$/;

const VARIABLES = /(?:^| )(?:(?:env|environment|config) (?:vars?|variables?)|env)$/;

/** Whether a tool that only reads is named for handing out a secret. A listing shows only names, unless of variables. */
export function showsSecretByName(toolName: string): boolean {
  const words = wordsOf(toolName.slice(0, 256));
  if (VARIABLES.test(words.join(' '))) return true;
  return STORED_SECRET.test(words.join(' ')) && !words.some((word) => has('list search describe count', word));
}

/** Whether the name of a tool that we do not know says that it only reads. */
export function readsByName(toolName: string): boolean {
  if (toolName.length > 256) return false;
  const words = wordsOf(toolName);
  // A change of separator, as in `search-drop_all`, shows where the server's name ends.
  const server = toolName.includes('__') ? '' : /^[^_]*-(?=[^-]*_)|^[^-]*_(?=[^_]*-)/.exec(toolName)?.[0];
  const first = wordsOf(server ?? '').length;
  const verb = words.findIndex((word, at) => at >= first && has(READING, word));
  if (verb < 0 || words.some((word) => has(CHANGING, word))) return false;
  if (words.includes('resolve') && words.some((word) => SETTLED.test(word))) return false;
  return words.every((word, at) => {
    if (JOINING.includes(words[at - 1] ?? '') && !has(READING, word)) return false;
    if (at > verb || !has(EITHER, word)) return true;
    // `pull_request_read` and `merge_request_diff` name their object first.
    if (words[at + (word === 'request' ? -1 : 0)] === 'merge' && words.includes('request')) return true;
    if (word === 'request' && words[at - 1] === 'pull') return true;
    return (
      at === verb - 1 &&
      CLOSING_VERBS.includes(words[verb] ?? '') &&
      /^(?:label|tag|release|email|message|log|comment)$/.test(word)
    );
  });
}
