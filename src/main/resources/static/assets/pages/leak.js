// One leak: its trace, its reach, its status and whether its fix worked.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { bytes, count, percent, plural, simpleName, time, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { canMaintain } from '../core/me.js';
import { bar } from '../parts/bars.js';
import { badge, card, column, disclosure, facts, numeric, table, tiles } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { actionForm, field, menu, textBox } from '../parts/forms.js';
import { fixInWords, harmBadge, statusBadge, ticketLink } from '../parts/leak-table.js';
import { printedTrace, referencePath } from '../parts/paths.js';
import { loaded, needsMaintainer } from '../parts/states.js';

export const leak = {
  title: 'Leak',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, async () => detail(view, await view.report(['leaks', view.id]))),
};

function detail(view, leak) {
  return [
    h(
      'section.card.subject',
      h(
        'div.labels',
        h('h2', `${simpleName(leak.leakingClass)} is held by `, h('code', leak.reference)),
        badge(words(leak.pattern)),
        leak.library && badge('Library'),
      ),
      h('p', leak.advice),
    ),
    leak.sessions === 0 && leak.inLogs ? logFigures(view, leak) : fleetFigures(view, leak),
    h(
      'div.split',
      trace(view, leak),
      h('div.region', status(view, leak), remarks(view, leak), reach(leak), card('History', null, history(leak))),
    ),
  ];
}

const fleetFigures = (view, leak) =>
  tiles(
    ['Sessions', h('a', { href: view.link('sessions', { leak: leak.signature }) }, count(leak.sessions))],
    ['Installs', count(leak.installs)],
    ['Found in', [percent(leak.share), h('small', `of ${plural(leak.analyses, 'analysis', 'analyses')}`)]],
    ['Retains', [bytes(leak.retainedBytes), h('small', 'on average')]],
    leak.sessions > 0 && ['Harm', [harmBadge(leak), h('small', `${bytes(leak.harmBytes)} an analysis`)]],
  );

function logFigures(view, { signature, inLogs }) {
  const sessions = view.link('sessions', { leak: signature, origin: 'logcat' });
  return tiles(
    ['Sessions', [h('a', { href: sessions }, count(inLogs.sessions)), h('small', 'in uploaded logs only')]],
    ['Retains', [bytes(inLogs.retainedBytes), h('small', 'on average')]],
  );
}

function trace(view, leak) {
  if (!leak.sessionId) return card('Newest trace', null, h('p.muted', 'The sessions that reported it are deleted.'));
  return card(
    'Newest trace',
    h('a', { href: view.link('sessions', { id: leak.sessionId }) }, 'Its session'),
    referencePath(leak, leak.leakingClass, true),
    leak.trace
      ? disclosure('As LeakCanary prints it', printedTrace(leak.trace))
      : h('p.muted', "Its text was past the app's daily budget, so only the path is stored."),
    leak.rawTrace && disclosure('Before its names were restored', printedTrace(leak.rawTrace)),
  );
}

const change = (view, leak, fields) => send('PUT', view.path('leaks', leak.signature, 'status'), fields);

function status(view, leak) {
  const current = h('span');
  const evidence = h('p');
  const show = (group) => {
    fill(current, statusBadge(group));
    fill(evidence, group.fix && fixInWords(group)).hidden = !group.fix;
  };
  show(leak);
  if (!canMaintain(view.app)) return card('Status', current, evidence, needsMaintainer('Changing the status'));

  const save = async ({ status, fixedIn }) => {
    show(await change(view, leak, { status, fixedIn: fixedIn?.trim() || undefined }));
    return h('p.muted', 'Saved.');
  };
  const choices = ['open', 'resolved', 'ignored'].map((choice) => [choice, words(choice)]);
  const chosen = leak.status === 'regressed' ? 'resolved' : leak.status;
  const fixedIn = textBox({
    name: 'fixedIn',
    value: leak.status === 'resolved' && leak.fixedIn,
    placeholder: leak.lastVersion ? `Any version after ${leak.lastVersion}` : 'Any version',
    disabled: chosen !== 'resolved',
  });
  const onchange = ({ target }) => (fixedIn.disabled = target.value !== 'resolved');
  return card(
    'Status',
    current,
    evidence,
    actionForm(
      save,
      field('Mark as', menu({ name: 'status', onchange }, choices, chosen)),
      field('Fixed in', fixedIn),
      h('button.primary', 'Save'),
    ),
  );
}

function remarks(view, leak) {
  const link = h('span', ticketLink(leak, 'Open the ticket'));
  if (!canMaintain(view.app)) return (leak.note ?? leak.ticket) && card('Note', link, leak.note && h('p', leak.note));
  const save = async (fields) => {
    fill(link, ticketLink(await change(view, leak, fields), 'Open the ticket'));
    return h('p.muted', 'Saved.');
  };
  return card(
    'Note',
    link,
    actionForm(
      save,
      h('textarea', { name: 'note', 'aria-label': 'Note', rows: 3, maxlength: 2000 }, leak.note),
      field('Ticket', textBox({ name: 'ticket', type: 'url', value: leak.ticket, placeholder: 'https://' })),
      h('button', 'Save'),
    ),
  );
}

function reach(leak) {
  const classes = Object.entries(leak.byDeviceClass);
  const top = highest(Object.values(leak.byDeviceClass));
  const layout = [
    column('Class', ([name]) => name),
    column('Sessions', ([, sessions]) => bar(sessions / top, count(sessions))),
    numeric('Installs', ([name]) => count(leak.installsByDeviceClass[name])),
    numeric('Retains', ([name]) => bytes(leak.retainedBytesByDeviceClass[name])),
  ];
  return classes.length > 0 && card('By device class', null, table(layout, classes));
}

const history = (leak) =>
  facts(
    ['First seen', leak.firstSeenAt && time(leak.firstSeenAt)],
    ['Last seen', leak.lastSeenAt && time(leak.lastSeenAt)],
    ['First version', leak.firstVersion],
    ['Last version', leak.lastVersion],
    ['Came back in', leak.regressedIn],
    ['Signature', h('code', leak.signature)],
  );
