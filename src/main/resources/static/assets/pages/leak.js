// One leak: its trace, its reach and its status.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { bytes, count, percent, plural, simpleName, time, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { isReadOnly } from '../core/token.js';
import { bar } from '../parts/bars.js';
import { badge, card, column, disclosure, facts, numeric, table, tiles } from '../parts/blocks.js';
import { FLEET_FILTERS } from '../parts/filters.js';
import { actionForm, menu } from '../parts/forms.js';
import { statusBadge } from '../parts/leak-table.js';
import { printedTrace, referencePath } from '../parts/paths.js';
import { loaded, needsAdmin } from '../parts/states.js';

export const leak = {
  title: 'Leak',
  filters: FLEET_FILTERS,
  content: (view) => loaded(view, async () => detail(view, await view.report(['leaks', view.id]))),
};

function detail(view, leak) {
  const trace = card(
    'Newest trace',
    h('a', { href: view.link('sessions', { id: leak.sessionId }) }, 'Its session'),
    referencePath(leak, leak.leakingClass, true),
    disclosure('As LeakCanary prints it', printedTrace(leak.trace)),
    leak.rawTrace && disclosure('Before its names were restored', printedTrace(leak.rawTrace)),
  );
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
    tiles(
      ['Sessions', h('a', { href: view.link('sessions', { leak: leak.signature }) }, count(leak.sessions))],
      ['Installs', count(leak.installs)],
      ['Found in', [percent(leak.share), h('small', `of ${plural(leak.analyses, 'analysis', 'analyses')}`)]],
      ['Retains', [bytes(leak.retainedBytes), h('small', 'on average')]],
    ),
    h('div.split', trace, h('div.region', status(view, leak), reach(leak), card('History', null, history(leak)))),
  ];
}

function status(view, leak) {
  const current = h('span', statusBadge(leak));
  if (isReadOnly()) return card('Status', current, needsAdmin('Changing the status'));
  const save = async ({ status }) => {
    const saved = await send('PUT', view.path('leaks', leak.signature, 'status'), { status });
    fill(current, statusBadge(saved));
    return h(
      'p.muted',
      status === 'resolved' ? 'Saved. It counts as regressed if a newer version reports it.' : 'Saved.',
    );
  };
  const choices = ['open', 'resolved', 'ignored'].map((choice) => [choice, words(choice)]);
  return card(
    'Status',
    current,
    actionForm(
      save,
      menu({ name: 'status', 'aria-label': 'Status' }, choices, leak.status),
      h('button.primary', 'Save'),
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
