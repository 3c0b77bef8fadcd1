// The deaths that throw no error: kills for memory, and the other ways in which sessions end.

import { h } from '../core/dom.js';
import { isThin, shareOf } from '../core/evidence.js';
import { count, percent, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { bar } from './bars.js';
import { badge, card, column, columns, numeric, table } from './blocks.js';
import { empty, loaded } from './states.js';

const REASONS = { oom: 'OutOfMemoryError', anr: 'ANR', suspected_kill: 'SIGKILL, suspected low memory' };

const exitReason = (reason) => REASONS[reason] ?? words(reason);

/** `report` asks for a resource with the page's filters. */
export const killCards = (view, report) =>
  columns(
    card(
      'Killed for memory',
      'While in use, or by the memory limiter. Android tells from API 30 on.',
      loaded(view, async () => byProcess(view, await report('oom-rate', { groupBy: 'process', installs: false }))),
    ),
    card(
      'How sessions end',
      'Reclaiming a cached process is normal.',
      loaded(view, async () => endings(await report('exits', { groupBy: '' }))),
    ),
  );

function byProcess(view, { groups }) {
  const known = groups.filter((group) => group.killReportingSessions + group.suspectedKillSessions > 0);
  if (!known.length) return empty('No device could tell', 'None of these sessions ran where kills are reported.');
  const thin = (group) => isThin(group.killedSessions, group.killReportingSessions);
  const top = highest(known.map((group) => (thin(group) ? 0 : group.killRate)));
  const figure = (group) => shareOf(group.killedSessions, group.killReportingSessions);
  const killed = (group) =>
    h(
      'a',
      { href: view.link('sessions', { process: group.process, ending: 'killed', counted: true }) },
      count(group.killedSessions),
    );
  const layout = [
    column('Process', (group) => group.process),
    column('Kill rate', (group) => bar(thin(group) ? 0 : group.killRate / top, figure(group))),
    numeric('Killed', killed),
    numeric('Of', (group) => count(group.killReportingSessions)),
    numeric('Suspected', (group) => count(group.suspectedKillSessions)),
  ];
  const worstFirst = known.toSorted((a, b) => thin(a) - thin(b) || (b.killRate ?? 0) - (a.killRate ?? 0));
  return table(layout, worstFirst, 8);
}

function endings({ groups }) {
  if (!groups.length) return empty('No exits', 'An app reports how a session ended at its next launch.');
  const layout = [
    column('Reason', (group) => (group.memoryKill ? badge(exitReason(group.reason), 'warn') : exitReason(group.reason))),
    column('State', (group) => words(group.state)),
    numeric('Sessions', (group) => count(group.sessions)),
    numeric('Of exits', (group) => percent(group.share)),
  ];
  return table(layout, groups, 8);
}
