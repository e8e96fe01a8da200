/** Each field as a 32-bit big-endian byte count and its UTF-8 bytes, so that no two lists frame alike. */
export function frame(fields: readonly string[]): Buffer {
  const framed = Buffer.alloc(fields.reduce((size, field) => size + 4 + Buffer.byteLength(field), 0));
  let offset = 0;
  for (const field of fields) {
    const length = framed.write(field, offset + 4);
    offset = framed.writeUInt32BE(length, offset) + length;
  }
  return framed;
}
