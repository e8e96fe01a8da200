import { canonicalJson } from '../crypto/canonical.js';
import { digest } from '../crypto/digest.js';
import { isSignatureOf, signText } from '../crypto/ed25519.js';
import { isObject, type JsonObject } from '../text/json.js';
import type { Operators, Signer } from './operators.js';

/** An owner's order to the agents of one workstation. */
export interface SignedCommand {
  id: string;
  persona_id: string;
  kind: string;
  payload: JsonObject;
  /** The id of the operator's key, or the name that it is pinned under. */
  issued_by: string;
  created_at: string;
  nonce: string;
  expires_at: string;
  signature: string;
}

/** The signed bytes start with a brace, and all else that an operator signs starts with a label. */
export function signCommand(signer: Signer, fields: Omit<SignedCommand, 'issued_by' | 'signature'>): SignedCommand {
  const command = { ...fields, issued_by: signer.id };
  return { ...command, signature: signText(signer.key, canonicalJson(command)) };
}

/** Whether a key that is pinned now signed exactly this. */
export function isIssuedByOperator(operators: Operators, command: unknown): command is SignedCommand {
  if (!isObject(command)) return false;
  const { signature, ...fields } = command;
  const operator = operators.find(fields.issued_by);
  return operator !== undefined && isSignatureOf(operator.public_key, canonicalJson(fields), signature);
}

/** Names one use of a command's nonce, in the form of an approval's token. */
export function tokenOf({ nonce }: SignedCommand, use: string): string {
  return digest('devops/nonce/v1', [nonce, use]).slice(0, 32);
}
