import { h } from '../core/dom.js';
import { MISSING, bytes, count, decimal, plural, simpleName, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { badge, column, numeric, table, wide } from './blocks.js';

const TONES = { open: 'warn', regressed: 'bad', resolved: 'good' };
const HARM_TONES = { high: 'bad', medium: 'warn' };

export const statusBadge = (leak) => badge(words(leak.status), TONES[leak.status]);
export const harmBadge = (leak) => badge(words(leak.severity), HARM_TONES[leak.severity]);

const share = (value) => `${decimal(Number((value * 100).toPrecision(2)))}%`;

/** Whether a resolved leak's fix worked, in a sentence. */
export function fixInWords({ fix, fixedIn, path }) {
  // Only a cause of death has a path. Its fix is judged by the graphs of later deaths.
  const [one, many] = path ? ['graph', 'graphs'] : ['analysis', 'analyses'];
  const versions = fixedIn ? `since ${fixedIn}` : fix.after ? `after ${fix.after}` : 'of any version';
  const before = fix.shareBefore == null ? '' : `; it was ${share(fix.shareBefore)}`;
  if (!fix.analyses) return `No ${one} ${versions} has arrived yet${before}.`;
  const found = `${count(fix.reports)} of ${plural(fix.analyses, one, many)} ${versions}`;
  return fix.reports
    ? `${found}, which is ${share(fix.reports / fix.analyses)}${before}.`
    : `${found}, so below ${share(fix.shareHigh)}${before}.`;
}

/** The service takes only http and https links. */
export const ticketLink = (leak, text) => leak.ticket && h('a', { href: leak.ticket, rel: 'noreferrer' }, text);

const nameColumn = (view, filters) =>
  wide('Leak', (leak) => [
    h('a', { href: view.link('leaks', { id: leak.signature, ...filters }) }, h('strong', simpleName(leak.leakingClass))),
    h('small', 'held by ', h('code', leak.reference)),
  ]);

const statusColumn = column('Status', (leak) =>
  h(
    'div.labels',
    leak.isNew ? badge('New', 'warn') : statusBadge(leak),
    leak.library && badge('Library'),
    ticketLink(leak, 'Ticket'),
  ),
);

/** Leak groups, in the order given. Their links carry `filters` over the page's own. */
export function leakTable(view, leaks, filters) {
  const top = highest(leaks.map((leak) => leak.sessions));
  return table(
    [
      nameColumn(view, filters),
      column('Harm', harmBadge),
      statusColumn,
      column('Pattern', (leak) => words(leak.pattern)),
      column('Sessions', (leak) => bar(leak.sessions / top, count(leak.sessions))),
      numeric('Installs', (leak) => count(leak.installs)),
      numeric('Retains', (leak) => bytes(leak.retainedBytes)),
      numeric('Since', (leak) => leak.firstVersion ?? MISSING),
    ],
    leaks,
  );
}

/** Resolved groups, and what has been found since. */
export const fixTable = (view, fixes) => table([nameColumn(view), statusColumn, wide('Found in', fixInWords)], fixes);
