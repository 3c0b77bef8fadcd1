// Tells a heap dump, an R8 mapping and a log apart. Phones and tools give them all kinds of names, so the first bytes decide.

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
/** R8's header, or after any comments a class's line: `com.example.Cart -> a.b:`. */
const MAPPING_START = /^(# compiler: R8|(#.*\r?\n|\r?\n)*\S+ -> \S+:\s)/;
/** A byte order mark, and the zeros of UTF-16, which PowerShell writes. */
const ENCODING = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g;

/** `dump`, `mapping` or `log`. What is none of them goes as a log, and hears from the service what is wrong. */
export async function kindOf(file) {
  let start = await head(file.stream());
  if (start.startsWith(GZIP)) {
    start = await head(file.stream().pipeThrough(new DecompressionStream('gzip'))).catch(() => '');
  }
  if (DUMP_STARTS.some((pattern) => pattern.test(start))) return 'dump';
  return MAPPING_START.test(start.replace(ENCODING, '')) ? 'mapping' : 'log';
}

/** A character for each byte. */
async function head(stream) {
  const reader = stream.getReader();
  const { value = new Uint8Array() } = await reader.read();
  reader.cancel().catch(() => {});
  return String.fromCharCode(...value.subarray(0, HEAD_BYTES));
}
