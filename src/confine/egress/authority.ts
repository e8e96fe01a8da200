import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createSecureContext, type SecureContext } from 'node:tls';
import {
  createMitmCA,
  disposeMitmCA,
  generateCa,
  type MitmCA,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js';
import { readBytes } from '../../platform/read.js';
import { tried } from '../../text/outcome.js';

const MAX_BYTES = 8 * 1024 * 1024;
/** Each names a file of authorities to some tool, in place of its own list. Go and Ruby read the first. */
const TRUST_VARIABLES = [
  ...'SSL_CERT_FILE NIX_SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO CARGO_HTTP_CAINFO'.split(' '),
  ...'PIP_CERT REQUESTS_CA_BUNDLE AWS_CA_BUNDLE BUNDLE_SSL_CA_CERT DENO_CERT'.split(' '),
];
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

export interface Authority {
  ca: MitmCA;
  /** Certificates only: ours, and all that the machine and the user trusted before. */
  bundle: string;
  variables: Record<string, string>;
  /** What servers are verified against. */
  trusted(): SecureContext;
  dispose(): Promise<void>;
}

/** Each once, however its lines are wrapped: every client reads the whole file as it starts. */
function certificatesIn(text: string): string[] {
  const all = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem])).values()];
}

/**
 * Its key is only ever in this process's memory. `own` names the authorities in the user's settings for npm and git.
 * `npmHasOwn` says that other settings, which we do not trust, give npm some.
 */
export function makeAuthority(own: { npm?: string; git?: readonly string[] }, npmHasOwn = false): Authority {
  const { certPem, keyPem } = generateCa({ cn: 'devops run', validityDays: 90 });
  const named = [...TRUST_VARIABLES.map((name) => process.env[name]), own.npm, ...(own.git ?? []), ...SYSTEM_BUNDLES];
  const extraCaCertPaths = [...new Set(named.flatMap((path) => path || []))];
  const ca = createMitmCA({ caCertPem: certPem, caKeyPem: keyPem, extraCaCertPaths });
  const bundle = ca.trustBundlePath;
  const certificates = certificatesIn(readFileSync(bundle, 'utf8'));
  writeFileSync(bundle, `${certificates.join('\n')}\n`);
  // Node adds this file to its own list, so it can be short.
  const extra = join(dirname(bundle), 'extra.crt');
  const { NODE_EXTRA_CA_CERTS: usersExtra } = process.env;
  const usersText = usersExtra ? tried(() => readBytes(usersExtra, MAX_BYTES)).value : undefined;
  writeFileSync(extra, `${certificatesIn(certPem + (usersText ?? '')).join('\n')}\n`);
  // With a file of its own npm ignores Node's, and reads that file again for each connection.
  const names = [...TRUST_VARIABLES, ...(own.npm || npmHasOwn ? ['npm_config_cafile', 'NPM_CONFIG_CAFILE'] : [])];
  let context: SecureContext | undefined;
  return {
    ca,
    bundle,
    variables: { ...Object.fromEntries(names.map((name) => [name, bundle])), NODE_EXTRA_CA_CERTS: extra },
    trusted: () => (context ??= createSecureContext({ ca: certificates })),
    dispose: () => disposeMitmCA(ca),
  };
}
