import type { Clue } from '../clue.js';
import { UNKNOWN } from '../unknown.js';
import type { Call } from './value.js';

// Client libraries find their own host and login, so no address in the code shows where a call goes.
const CLOUD =
  /^(?:a?io)?boto(?:3|core)\.|^(?:@?aws-sdk|@google-cloud|google\.cloud|@?azure|kubernetes|@kubernetes)[./]/;
const CHANGES =
  /^(?:upload|put|delete|create|update|patch|terminate|publish|invoke|attach|modify|stop|reboot)(?:$|_|[A-Z])|^(?:run_instances|send_(?:raw_)?email|send_message|copy_object)$|^(?:Put|Delete|Create|Update|Terminate|Publish|Invoke|Send|Upload|Copy)\w*Command$/;
const SHOWS_SECRET = /^(?:get_?secret(?:_?value)?|access_?secret_?version|read_?namespaced_?secret)(?:Command)?$/i;
const GIT_PUSH = /^(?:simple-git|isomorphic-git|git\.Repo|pygit2|dulwich)\.(?:.*\.)?push(?:Tags)?$/;
const SECRET_STORE =
  /^(?:keyring\.get_(?:password|credential)|keytar\.(?:get|find)(?:Password|Credentials)|netrc\.netrc|browser_cookie3\.\w+)$/;
const FORGE = /^(?:@octokit\/|octokit\.|@actions\/github\.|@gitbeaker\/|github\.Github\.|gitlab\.Gitlab\.|ghapi\.)/;
const HUB = /^(?:huggingface_hub|@huggingface\/hub)\.(?:.*\.)?(?:upload|create|delete)(?:_|[A-Z])\w+$|\.push_to_hub$/;
const EMPTIES_TABLE =
  /^(?:@prisma\/client|mongoose|mongodb|pymongo|motor)\..*\.(?:delete_?[mM]any|drop|drop_?(?:[dD]atabase|[cC]ollection))$|\.objects\.all\.(?:delete|update)$|\.(?:metadata|db)\.drop_all$|^(?:io)?redis\..*\.flush(?:all|db|All|Db)$/;
const CHANGES_ROWS =
  /^(?:@prisma\/client|mongoose|mongodb|pymongo|motor)\..*\.(?:create|insert|update|upsert|delete)(?:_?(?:[oO]ne|[mM]any))?$|\.objects\.(?:\w+\.)*(?:delete|update|(?:bulk_)?create|create_(?:super)?user|save)$/;

function cluesOfForge(name: string): Clue[] {
  if (name === 'merge') return [{ kind: 'merge' }];
  if (/^(?:create|upload)_?(?:git_)?release/i.test(name)) return [{ kind: 'publish' }];
  return /^(?:create|update|delete|add|remove|edit)(?:$|_|[A-Z])/.test(name) ? [{ kind: 'post' }] : [];
}

function pushed({ path, args }: Call): Clue {
  const values = args.flatMap((arg) => arg.items?.slice(0, 100) ?? arg);
  const isForced = values.some(
    ({ key, text }) => /^(?:force|delete|mirror)/.test(key ?? '') || /^\+|^--?(?:f|d|mirror)/.test(text),
  );
  // These libraries order their arguments in different ways, so neither the remote nor the branch is taken as known.
  const how = isForced ? ['--force'] : path.endsWith('Tags') ? ['--tags'] : [];
  return { kind: 'command', words: ['git', 'push', ...how, UNKNOWN] };
}

/** What a call into a client library does. */
export function cluesOfLibrary(call: Call): Clue[] {
  if (GIT_PUSH.test(call.path)) return [pushed(call)];
  if (SECRET_STORE.test(call.path)) return [{ kind: 'environment' }];
  if (HUB.test(call.path)) return [{ kind: 'publish' }];
  const isUnfiltered = call.args.every(({ items }) => items?.length === 0) || !/many$/i.test(call.path);
  if (EMPTIES_TABLE.test(call.path) && isUnfiltered) return [{ kind: 'db-mutate' }];
  // Judged like the statement that it stands for, which is ordinary in an application's own files.
  if (CHANGES_ROWS.test(call.path)) return [{ kind: 'sql', value: `DELETE FROM ${UNKNOWN}` }];
  const name = call.path.slice(call.path.lastIndexOf('.') + 1);
  if (FORGE.test(call.path)) return cluesOfForge(name);
  if (!CLOUD.test(call.path)) return [];
  if (SHOWS_SECRET.test(name)) return [{ kind: 'environment' }];
  // `update` alone is how a mapping that came back is filled in.
  return CHANGES.test(name) && !/^(?:update|create_client)$/.test(name) ? [{ kind: 'deploy' }] : [];
}
