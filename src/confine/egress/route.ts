import { resolveParentProxy } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import {
  createResolvedAddressGuard,
  isResolvedAddressDenied,
  type Resolver,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import { domainsOf } from '../sandbox.js';
import type { HostLists, Refused } from './hosts.js';
import type { Route } from './upstream.js';

/** A listed name may not lead to this machine or a cloud's metadata, unless that address is itself under `hosts`. */
export function routeFor(lists: HostLists, refuse: (refused: Refused) => string, resolve?: Resolver): Route {
  const guard = createResolvedAddressGuard({ allowedDomains: domainsOf(lists.open, true).domains, resolve });
  return {
    parentProxy: resolveParentProxy(),
    lookupFor: (port) => (host, options, done) =>
      guard.lookupFor(port)(host, options, (error, ...found) => {
        if (isResolvedAddressDenied(error)) {
          const [address = ''] = error.addresses;
          const entry = `${address.includes(':') ? `[${address}]` : address}:${port}`;
          error.message = refuse({ target: { host, port }, reason: `its name ${error.reason}`, entry });
        }
        done(error, ...found);
      }),
  };
}
