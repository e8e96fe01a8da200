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

function pushed({ path, args }: Call): Clue {
  const values = args.flatMap((arg) => arg.items?.slice(0, 100) ?? arg);
  const isForced = values.some(
    ({ key, text }) => /^(?:force|delete|mirror)/.test(key ?? '') || /^\+|^--?(?:f|d|mirror)/.test(text),
  );
  // These libraries order their arguments in different ways, so neither the remote nor the branch is taken as known.
  const how = isForced ? ['--force'] : path.endsWith('Tags') ? ['--tags'] : [];
  return { kind: 'command', words: ['git', 'push', ...how, UNKNOWN] };
}

/** What a call into a cloud or git library does. */
export function cluesOfLibrary(call: Call): Clue[] {
  if (GIT_PUSH.test(call.path)) return [pushed(call)];
  if (!CLOUD.test(call.path)) return [];
  const name = call.path.slice(call.path.lastIndexOf('.') + 1);
  if (SHOWS_SECRET.test(name)) return [{ kind: 'environment' }];
  // `update` alone is how a mapping that came back is filled in.
  return CHANGES.test(name) && !/^(?:update|create_client)$/.test(name) ? [{ kind: 'deploy' }] : [];
}
