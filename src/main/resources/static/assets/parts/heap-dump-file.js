// Tells a heap dump from a log. Phones and tools give dumps all kinds of names, so the first bytes decide.

const HEAD_BYTES = 4096;
const GZIP = '\x1f\x8b';
const DUMP_STARTS = [
  /^JAVA PROFILE/,
  // A zip, as Android's memory limiter makes.
  /^PK\x03\x04/,
  // Tailor's zlib stream.
  /^\x78[\x01\x9c\xda]/,
  // A Perfetto trace starts with a newline's byte, as a log may. A log has no such control characters.
  /^\n[^]*[\x01-\x06\x10-\x19]/,
];

/** A file that is named as a dump goes to the dumps' door even if it is none, and hears from there what is wrong. */
export async function isHeapDump(file) {
  let start = await head(file.stream());
  if (start.startsWith(GZIP)) {
    start = await head(file.stream().pipeThrough(new DecompressionStream('gzip'))).catch(() => '');
  }
  return DUMP_STARTS.some((pattern) => pattern.test(start)) || /\.hprof(\.gz)?$/i.test(file.name);
}

/** A character for each byte. */
async function head(stream) {
  const reader = stream.getReader();
  const { value = new Uint8Array() } = await reader.read();
  reader.cancel().catch(() => {});
  return String.fromCharCode(...value.subarray(0, HEAD_BYTES));
}
