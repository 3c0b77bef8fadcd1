// Figures as text. A missing value is a dash, never a zero.
export const MISSING = '–';
export const MIB = 1 << 20;

const orMissing =
  (format) =>
  (value, ...rest) =>
    value == null ? MISSING : format(value, ...rest);
const digits = (value, count) => value.toLocaleString('en-US', { maximumSignificantDigits: count });

export const count = orMissing((value) => Math.round(value).toLocaleString('en-US'));
export const decimal = orMissing((value) => (Math.abs(value) >= 100 ? count(value) : digits(value, 3)));
export const plural = (value, noun, nouns = `${noun}s`) => `${count(value)} ${value === 1 ? noun : nouns}`;

/** A share, to the whole percent. What is merely small does not read as none. */
export const percent = orMissing((value) => (value > 0 && value < 0.005 ? '<1%' : `${Math.round(value * 100)}%`));

/** A rate, whose small values matter. */
export const rate = orMissing((value) => {
  if (value > 0 && value < 0.0001) return `${digits(value * 100, 1)}%`;
  return `${(value * 100).toFixed(value === 0 ? 0 : value < 0.1 ? 2 : 1)}%`;
});

export const ratio = orMissing((value) => `${value.toFixed(2)}×`);

export const bytes = orMissing((value) => {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${decimal(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
});

/** An estimate that may be below zero. One unit keeps a column of them comparable. */
export const mebibytes = orMissing((value) => {
  const tenths = Math.round((10 * value) / MIB);
  return `${tenths < 0 ? '−' : ''}${(Math.abs(tenths) / 10).toFixed(1)} MiB`;
});

export const millis = orMissing((value) => (value < 1000 ? `${decimal(value)} ms` : `${decimal(value / 1000)} s`));
export const micros = orMissing((value) => millis(value / 1000));

/** Milliseconds as in `1h 5m 30s`, which nobody takes for a time of day. */
export const elapsed = orMissing((value) => {
  const seconds = Math.floor(Math.abs(value) / 1000);
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  const text = Object.entries(parts).flatMap(([unit, part]) => (part ? [part + unit] : []));
  return seconds ? (value < 0 ? '−' : '') + text.join(' ') : '0s';
});

const utc = (options) => {
  const format = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC', hourCycle: 'h23', ...options });
  return orMissing((value) => format.format(new Date(value)));
};
const DAY = { month: 'short', day: 'numeric' };
const HOUR = { hour: '2-digit', minute: '2-digit' };
export const day = utc(DAY);
export const hour = utc(HOUR);
export const time = utc({ ...DAY, ...HOUR });
export const fullTime = utc({ year: 'numeric', ...DAY, ...HOUR, second: '2-digit' });

/** As in `heap_exhausted` to `Heap exhausted`. */
export const words = orMissing((name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' '));

export const simpleName = (className) => className.slice(className.lastIndexOf('.') + 1);
