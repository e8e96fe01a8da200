import { isObject, type JsonObject } from '../text/json.js';
import { folded } from './wire.js';

/** The schemas that may describe one value: these, and all that they refer to or combine. */
function alternatives(given: readonly unknown[], top: unknown): JsonObject[] {
  const found = new Set(given.filter(isObject));
  for (const { $ref, anyOf, oneOf, allOf } of found) {
    const path = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/').slice(1) : undefined;
    const target = path?.reduce((at: unknown, key) => Object(at)[key], top);
    for (const schema of [target, anyOf, oneOf, allOf].flat().filter(isObject)) found.add(schema);
  }
  return [...found];
}

/** Whether a server that ignores letter case could take one argument, at any depth, for another that we have judged. */
export function hasTwinArguments(input: JsonObject, top: unknown): boolean {
  const hasTwins = (value: unknown, given: readonly unknown[], isInData: boolean): boolean => {
    if (typeof value !== 'object' || value === null) return false;
    const schemas = alternatives(given, top);
    if (Array.isArray(value)) {
      const items = schemas.flatMap(({ items: each, prefixItems }) => [each, prefixItems].flat());
      return value.some((item) => hasTwins(item, items, isInData));
    }
    const declared = new Set(schemas.flatMap(({ properties }) => Object.keys(Object(properties))));
    // The keys of a free mapping are data, as `http_proxy` and `HTTP_PROXY` are in an environment.
    const isData =
      value !== input &&
      declared.size === 0 &&
      (isInData || schemas.some(({ type }) => [type].flat().includes('object')));
    const taken = new Set([...declared].map(folded));
    const isTwin = (key: string): boolean => taken.has(folded(key)) || !taken.add(folded(key));
    return Object.entries(value).some(([key, member]) => {
      const inner = schemas.map(
        ({ properties, additionalProperties }) => Object(properties)[key] ?? additionalProperties,
      );
      return (!isData && !declared.has(key) && isTwin(key)) || hasTwins(member, inner, isData);
    });
  };
  return hasTwins(input, [top], false);
}
