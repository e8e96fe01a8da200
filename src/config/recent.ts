const MAX_ENTRIES = 512;

/** Remembers results by key, and forgets those least recently used, so that a warm process does not grow. */
export function recent<Value>(): (key: string, make: () => Value) => Value {
  const known = new Map<string, Value>();
  return (key, make) => {
    const value = known.get(key) ?? make();
    known.delete(key);
    known.set(key, value);
    if (known.size > MAX_ENTRIES) known.delete(known.keys().next().value as string);
    return value;
  };
}
