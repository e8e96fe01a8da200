import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContext } from 'node:tls';
import {
  createMitmCA,
  disposeMitmCA,
  generateCa,
  type MitmCA,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js';

/** Each names a file of authorities to some tool, and most replace its own list. */
const TRUST_VARIABLES = [
  ...'NODE_EXTRA_CA_CERTS npm_config_cafile NPM_CONFIG_CAFILE YARN_HTTPS_CA_FILE_PATH DENO_CERT'.split(' '),
  ...'SSL_CERT_FILE NIX_SSL_CERT_FILE CURL_CA_BUNDLE GIT_SSL_CAINFO CARGO_HTTP_CAINFO'.split(' '),
  ...'PIP_CERT REQUESTS_CA_BUNDLE AWS_CA_BUNDLE BUNDLE_SSL_CA_CERT'.split(' '),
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

/** Its key is only ever in this process's memory. `ownFiles` hold more authorities that the user trusts. */
export function makeAuthority(ownFiles: readonly string[]): Authority {
  const { certPem, keyPem } = generateCa({ cn: 'devops run', validityDays: 90 });
  const named = TRUST_VARIABLES.flatMap((name) => process.env[name] || []);
  const extraCaCertPaths = [...new Set([...named, ...ownFiles, ...SYSTEM_BUNDLES])];
  const ca = createMitmCA({ caCertPem: certPem, caKeyPem: keyPem, extraCaCertPaths });
  const bundle = ca.trustBundlePath;
  const certificates = [
    ...new Set(readFileSync(bundle, 'utf8').match(/-----BEGIN CERT[^-]+-----[^-]+-----END[^-]+-----/g)),
  ];
  let context: SecureContext | undefined;
  return {
    ca,
    bundle,
    variables: Object.fromEntries(TRUST_VARIABLES.map((name) => [name, bundle])),
    trusted: () => (context ??= createSecureContext({ ca: certificates })),
    dispose: () => disposeMitmCA(ca),
  };
}
