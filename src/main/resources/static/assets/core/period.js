// The period that an address names: `range`, as in 36h or 7d, or `from` and `to`.
import { ApiError } from './api.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const DEFAULT_RANGE = '7d';

export function lengthOf(range) {
  const [, number, unit] = range.match(/^([1-9]\d{0,3})([hd])$/) ?? [];
  if (!number) throw new ApiError(400, 'The period in this address is not a number of hours or days. Choose another.');
  return number * (unit === 'h' ? HOUR : DAY);
}
