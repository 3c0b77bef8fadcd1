/** Unlike Math.max(...values), it takes a list of any length, with gaps. */
export const highest = (values) => values.reduce((top, value) => (value > top ? value : top), 0);

export const distinct = (values) => [...new Set(values)];

/** Sorts 96M before 256M, and 8.9 before 8.10. */
export const naturally = new Intl.Collator('en', { numeric: true }).compare;

/** A map of counts as rows, largest first. */
export const ranked = (counts) => Object.entries(counts).sort((a, b) => b[1] - a[1]);
