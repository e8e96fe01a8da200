import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { layerReader } from '../config/files.js';
import { policyFiles } from '../config/load.js';
import { permissions } from '../config/permissions.js';
import { realPath } from '../platform/read.js';
import { type Answer, parseRule, type Rule, ruleText } from '../policy/rule.js';
import type { Signer } from '../state/operators.js';
import type { Store } from '../state/store.js';
import { asRepository, pin, reviewedFiles } from '../state/trust.js';
import { Problem } from '../text/problem.js';

export interface TeamChange {
  file: string;
  isChanged: boolean;
  /** Its `allow` rules count for this user. */
  isTrusted: boolean;
}

/** The file's text with a rule added or taken out. Comments and the other rules stay as they are written. */
function edited(text: string, answer: Answer, rule: Rule, isRemoval: boolean): string | undefined {
  const document = parseDocument(text.replace(/\r\n?/g, '\n'));
  const pairs = isMap(document.contents) ? document.contents.items : [];
  const pair = pairs.find(({ key }) => String(key).toLowerCase() === answer);
  const given: unknown = pair?.value;
  const list = isSeq(given) ? given : document.createNode<unknown[]>(isScalar(given) && given.value ? [given] : []);
  if (isScalar(given) && !given.value) list.commentBefore = given.comment;
  const others = list.items.filter(
    (item) => !isScalar(item) || ruleText(parseRule(String(item.value))) !== ruleText(rule),
  );
  if (others.length < list.items.length !== isRemoval) return undefined;
  list.items = isRemoval ? others : [...others, document.createNode(ruleText(rule))];
  document.set(pair?.key ?? answer, list);
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return (text.startsWith('\ufeff') ? '\ufeff' : '') + written.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
}

/** Edits the repository's file, which must be sound. Trust carries over from the file as it was, and is never widened. */
export function changeTeamRules(
  store: Store,
  answer: Answer,
  rule: Rule,
  isRemoval: boolean,
  signer?: Signer,
): TeamChange {
  const own = layerReader(store.root)(permissions.path).find(({ name }) => !name.includes('.d/'));
  const file = own?.path ?? `${store.root}/${permissions.path}.yml`;
  if (realPath(file) !== file) throw new Problem(`${file} is reached through a link`, 'edit that file by hand');
  const { isTrusted } = asRepository(store);
  const reviewed = reviewedFiles(store, policyFiles(store.root));
  const stillTrusted = reviewed.filter((each) => each.path !== file);
  const mayPin = signer !== undefined || !store.operators?.arePinned;
  // Pinning a new file in the place of a deleted one would drop that one's restrictions unseen.
  const wasTrusted = own ? isTrusted(own) : reviewed.length === stillTrusted.length;
  const text = edited(own?.bytes.toString() ?? '', answer, rule, isRemoval);
  if (text === undefined) return { file, isChanged: false, isTrusted: wasTrusted };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  if (wasTrusted && mayPin)
    pin(
      store,
      [
        ...stillTrusted,
        ...policyFiles(store.root).filter((each) => each.path === file && each.bytes.toString() === text),
      ],
      signer,
    );
  return { file, isChanged: true, isTrusted: wasTrusted && mayPin };
}
