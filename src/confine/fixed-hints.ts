/** Failures that the sandbox causes and no setting lifts. Each hint follows "the sandbox". */
const FIXED: [sign: RegExp, hint: string][] = [
  [
    /\bENETUNREACH\b|getaddrinfo EAI_AGAIN|network is unreachable|temporary failure in name resolution/i,
    'has no network but its proxy, and this program seems to have ignored HTTPS_PROXY, so listing the host is not enough. ' +
      "Node's `fetch` does so before Node 22.21 and 24. Use a newer Node, or a client that follows the proxy, such as curl.",
  ],
  [
    /could not (?:lock|write) config file (?:.{0,500}\/)?\.git(?:\/config|config)\b/,
    "keeps git's config read-only, and a config.lock is its own: do not delete it. For one command use " +
      '`git -c KEY=VALUE`. The user can save the setting from their own terminal, once no confined command runs.',
  ],
];

export function hasFixedHint(line: string): boolean {
  return FIXED.some(([sign]) => sign.test(line));
}

export function fixedHints(output: string): string[] {
  return FIXED.flatMap(([sign, hint]) => (sign.test(output) ? hint : []));
}
