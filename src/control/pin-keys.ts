import { keyId } from '../crypto/ed25519.js';
import { withLockOn } from '../guard/rotate-key.js';
import { now } from '../platform/folder.js';
import { logControl } from '../state/logs.js';
import { OPERATOR_NAME, type Operator, Operators, type Signer } from '../state/operators.js';
import { userFolder } from '../state/store.js';
import { Problem } from '../text/problem.js';

/** While any key is active, only its holder changes the pins. They are read again under the lock. */
function change(event: string, signer: Signer | undefined, changed: (operators: Operators) => Operator): Operator {
  const operators = new Operators();
  return withLockOn(operators.folder, () => {
    if (operators.active().length > 0) operators.require(signer);
    const operator = changed(operators);
    operators.save([...operators.all().filter(({ id }) => id !== operator.id), operator]);
    logControl(userFolder(), event, { key: operator.id, name: operator.name, operator: signer?.id });
    return operator;
  });
}

/** The entry that pinning this key would add. */
export function newOperator(operators: Operators, publicKey: string, typedName?: string): Operator {
  const id = keyId(publicKey);
  const name = typedName ?? `operator-${id.slice(2, 8)}`;
  if (!OPERATOR_NAME.test(name))
    throw new Problem(
      `${name} cannot name an operator`,
      'use up to 64 letters, digits and ._@+-, not starting with k-',
    );
  if (operators.all().some((known) => known.id === id))
    throw new Problem(`the key ${id} was revoked`, 'make a new one with `devops operator init`');
  if (operators.find(name)) throw new Problem(`another key is pinned as ${name}`, 'choose another --name');
  return { id, name, public_key: publicKey, pinned_at: now() };
}

export function pinKey(publicKey: string, name: string | undefined, signer?: Signer): Operator {
  return change(
    'key-pinned',
    signer,
    (operators) => operators.find(keyId(publicKey)) ?? newOperator(operators, publicKey, name),
  );
}

export function revokeKey(operator: Operator, signer?: Signer): Operator {
  return change('key-revoked', signer, () => ({ ...operator, revoked_at: now() }));
}
