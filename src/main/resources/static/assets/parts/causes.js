// What filled the heaps that died: the list of causes, and the cause of one death.
import { h } from '../core/dom.js';
import { MISSING, bytes, count, percent, plural, simpleName } from '../core/format.js';
import { ranked } from '../core/lists.js';
import { interval } from './bars.js';
import { card, column, disclosure, numeric, table, wide } from './blocks.js';
import { fixInWords, statusBadge, ticketLink } from './problem-status.js';
import { loaded } from './states.js';

export const causeName = (cause) => cause.reference ?? cause.heldBy;
export const heldClass = (cause) => simpleName(cause.contents?.className ?? cause.className);
export const shareRange = (cause) => `${percent(cause.shareLow)} to ${percent(cause.shareHigh)}`;
export const deathRange = (cause) => `${count(cause.deathsLow)} to ${count(cause.deathsHigh)}`;

/** A field that a healthy heap does not list counts as 0 there, though it may hold a little. */
export const againstHealthy = (size) => `against ${size > 0 ? bytes(size) : 'next to nothing'} in a healthy heap`;

export const caveats = (notes) => notes.length > 0 && h('p.muted.small', notes.join(' '));

const causeLink = (view, cause) =>
  h('a', { href: view.link('oom-causes', { id: cause.signature }) }, h('strong', h('code', causeName(cause))));

/** `report` asks for a report with the page's filters. */
export const causesCard = (view, report) =>
  card(
    'What fills the heap',
    'Deaths that left a heap graph, by the field that holds the memory.',
    loaded(view, async () => causeList(view, await report('oom-causes'))),
  );

function causeList(view, answer) {
  const name = wide('Cause', (cause) => [causeLink(view, cause), h('small', `holds ${heldClass(cause)}`)]);
  const status = column('Status', (cause) => h('div.labels', statusBadge(cause), ticketLink(cause, 'Ticket')));
  const layout = [
    name,
    numeric('Share of graphs', (cause) => [percent(cause.share), h('small', shareRange(cause))]),
    column('95% interval', (cause) => interval({ low: cause.shareLow, value: cause.share, high: cause.shareHigh })),
    numeric('Graphs', (cause) => `${count(cause.dumps)} of ${count(answer.dumps)}`),
    numeric('Deaths implied', (cause) =>
      cause.deaths == null ? MISSING : [`≈ ${count(cause.deaths)}`, h('small', deathRange(cause))],
    ),
    numeric('Holds', (cause) => bytes(cause.retainedBytes)),
    column('Most in', (cause) => `${ranked(cause.byVersion)[0][0]}, ${ranked(cause.byDeviceClass)[0][0]}`),
    status,
  ];
  return [
    answer.dumps === 0 && noGraphs(view, answer),
    answer.causes.length > 0 && table(layout, answer.causes, 5),
    answer.unexplainedDumps > 0 &&
      h('p', `In ${plural(answer.unexplainedDumps, 'graph')}, nothing stands out from the healthy heaps.`),
    caveats(answer.notes),
    answer.fixes.length > 0 &&
      disclosure('Whether the latest fixes hold', table([name, status, wide('Found in', fixInWords)], answer.fixes)),
  ];
}

const noGraphs = (view, { fullHeapOoms }) =>
  h(
    'p.muted',
    fullHeapOoms > 0
      ? [
          `${plural(fullHeapOoms, 'session')} died of a full heap, and none left a graph. Turn on the SDK's heap capture, or `,
          h('a', { href: view.link('upload', { trigger: 'oom' }) }, 'upload a dump'),
          ' of such a session.',
        ]
      : 'No session died of a full heap in this period with these filters.',
  );

/** For a session or a dump that has a `death`. `elsewhere` is the link from the one to the other. */
function deathCard(view, { cause, retainedBytes, healthyBytes }, elsewhere) {
  const explanation = cause
    ? [
        h(
          'p',
          causeLink(view, cause),
          ` held ${bytes(retainedBytes)}`,
          healthyBytes == null ? ', which is more than any other field.' : `, ${againstHealthy(healthyBytes)}.`,
        ),
        h('p.muted', cause.advice),
      ]
    : h('p.muted', 'Nothing in its graph stands out from the healthy heaps of its class.');
  return card('Cause of death', elsewhere, explanation);
}

export const causeOfSession = (view, { death }) =>
  death && deathCard(view, death, h('a', { href: view.link('heap-dumps', { id: death.dumpId }) }, 'Its heap graph'));

export const causeOfDump = (view, { death, sessionId }) =>
  death && deathCard(view, death, sessionId && h('a', { href: view.link('sessions', { id: sessionId }) }, 'Its session'));
