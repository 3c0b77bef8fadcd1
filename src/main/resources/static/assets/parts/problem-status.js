// How a problem stands, which is a leak group or a cause of death: its status, its ticket, and whether its fix worked.
import { h } from '../core/dom.js';
import { count, decimal, plural, words } from '../core/format.js';
import { badge } from './blocks.js';

const TONES = { open: 'warn', regressed: 'bad', resolved: 'good' };

export const statusBadge = (problem) => badge(words(problem.status), TONES[problem.status]);

const share = (value) => `${decimal(Number((value * 100).toPrecision(2)))}%`;

/** Whether a resolved problem's fix worked, in a sentence. */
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
export const ticketLink = ({ ticket }, text) => ticket && h('a', { href: ticket, rel: 'noreferrer' }, text);
