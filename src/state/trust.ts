import type { ConfigFile } from '../config/files.js';
import { type Repository, SECTION_PATHS } from '../config/load.js';
import { sha256Hex } from '../crypto/digest.js';
import { now, record, STATE_VERSION } from '../platform/folder.js';
import { isObject, type JsonObject, parseObject } from '../text/json.js';
import { endorsed, type Signer } from './operators.js';
import { pinned, type Store, safeFolder } from './store.js';

const LABEL = 'devops/trust/v1';

type Holder = Omit<Store, 'project'>;

/** The texts are kept in a folder of this name, each under its digest, so whatever vouches for the pin covers them. */
function pinName({ repository }: Holder): string {
  return `trust/${sha256Hex(repository)}`;
}

/** Pins exactly these bytes, for the repository and its worktrees, in place of whatever was pinned before. */
export function pin(store: Holder, files: readonly ConfigFile[], signer?: Signer): void {
  store.operators?.require(signer);
  const [folder, name] = [safeFolder(store), pinName(store)];
  const digests = Object.fromEntries(files.map((file) => [file.name, file.digest]));
  const fields = { ts: now(), repository: store.repository, files: digests };
  for (const { digest, bytes } of files)
    folder.replace(`${name}/${digest}`, record({ base64: bytes.toString('base64') }));
  folder.replace(`${name}.json`, record(endorsed(signer, LABEL, fields)));
  for (const kept of folder.list(name))
    if (!files.some(({ digest }) => digest === kept)) folder.remove(`${name}/${kept}`);
}

function pinnedDigests(store: Holder): JsonObject {
  const stored = parseObject(safeFolder(store).read(`${pinName(store)}.json`));
  if (!isObject(stored?.files)) return {};
  const operators = pinned(store);
  return !operators || (stored.repository === store.repository && operators.endorse(LABEL, stored)) ? stored.files : {};
}

/** Undefined for a pin from before texts were kept, and for a text that is not the pinned one. */
function keptFile(store: Holder, name: string, digest: unknown): ConfigFile | undefined {
  if (typeof digest !== 'string' || !/^[0-9a-f]{64}$/.test(digest)) return undefined;
  const { v, base64 } = parseObject(safeFolder(store).read(`${pinName(store)}/${digest}`)) ?? {};
  const bytes = v === STATE_VERSION && typeof base64 === 'string' ? Buffer.from(base64, 'base64') : undefined;
  return bytes && sha256Hex(bytes) === digest ? { name, path: `${store.root}/${name}`, bytes, digest } : undefined;
}

/** It reads the pin once, so make one for each event. */
export function asRepository(store: Holder): Repository & Required<Pick<Repository, 'reviewed'>> {
  let known: JsonObject | undefined;
  const digests = (): JsonObject => (known ??= pinnedDigests(store));
  const isTrusted = (file: ConfigFile): boolean => digests()[file.name] === file.digest;
  return {
    root: store.root,
    isTrusted,
    reviewed(sectionPath, current) {
      const names = Object.keys(digests())
        .filter((name) => name.toLowerCase().startsWith(`${sectionPath}.`))
        .sort();
      const isInFolder = (name: string): boolean => name.includes('/', sectionPath.length);
      return [...names.filter((name) => !isInFolder(name)), ...names.filter(isInFolder)].flatMap(
        (name) =>
          current.find((file) => file.name === name && isTrusted(file)) ?? keptFile(store, name, digests()[name]) ?? [],
      );
    },
  };
}

/** Every file as it was last trusted, as far as its text is known. */
export function reviewedFiles(store: Holder, current: readonly ConfigFile[]): ConfigFile[] {
  const { reviewed } = asRepository(store);
  return SECTION_PATHS.flatMap((path) => reviewed(path, current));
}
