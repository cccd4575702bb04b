/** Text as bytes. Node only decodes, so each character is looked up among all sequences of one or two bytes. */
export function encode(text, encoding) {
  if (encoding === "utf-8") return Buffer.from(text);
  if (encoding.startsWith("utf-16")) return Buffer.from(encoding === "utf-16" ? `\ufeff${text}` : text, "utf16le");
  const decoder = new TextDecoder(encoding);
  const sequences = new Map();
  for (let unit = 0; unit < 2 ** 16; unit++) {
    const bytes = unit < 256 ? [unit] : [unit >> 8, unit & 255];
    sequences.getOrInsert(decoder.decode(Uint8Array.from(bytes)), bytes);
  }
  return Buffer.from([...text].flatMap((character) => sequences.get(character)));
}
