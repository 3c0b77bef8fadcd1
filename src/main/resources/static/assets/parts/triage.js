// What people decide about a problem, which is a leak group or a cause of death, and what has been seen of it.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { time, words } from '../core/format.js';
import { canMaintain } from '../core/me.js';
import { card, facts } from './blocks.js';
import { actionForm, field, menu, textBox } from './forms.js';
import { fixInWords, statusBadge, ticketLink } from './leak-table.js';
import { needsMaintainer } from './states.js';

/** `resource` is the REST collection that has the problem. */
export function triageCards(view, resource, problem) {
  const change = (fields) => send('PUT', view.path(resource, problem.signature, 'status'), fields);
  return [status(view, problem, change), remarks(view, problem, change)];
}

export const historyCard = (problem) => card('History', null, history(problem));

function status(view, problem, change) {
  const current = h('span');
  const evidence = h('p');
  const show = (group) => {
    fill(current, statusBadge(group));
    fill(evidence, group.fix && fixInWords(group)).hidden = !group.fix;
  };
  show(problem);
  if (!canMaintain(view.app)) return card('Status', current, evidence, needsMaintainer('Changing the status'));

  const save = async ({ status, fixedIn }) => {
    show(await change({ status, fixedIn: fixedIn?.trim() || undefined }));
    return h('p.muted', 'Saved.');
  };
  const choices = ['open', 'resolved', 'ignored'].map((choice) => [choice, words(choice)]);
  const chosen = problem.status === 'regressed' ? 'resolved' : problem.status;
  const fixedIn = textBox({
    name: 'fixedIn',
    value: problem.status === 'resolved' && problem.fixedIn,
    placeholder: problem.lastVersion ? `Any version after ${problem.lastVersion}` : 'Any version',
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

function remarks(view, problem, change) {
  const link = h('span', ticketLink(problem, 'Open the ticket'));
  if (!canMaintain(view.app)) return (problem.note ?? problem.ticket) && card('Note', link, problem.note && h('p', problem.note));
  const save = async (fields) => {
    fill(link, ticketLink(await change(fields), 'Open the ticket'));
    return h('p.muted', 'Saved.');
  };
  return card(
    'Note',
    link,
    actionForm(
      save,
      h('textarea', { name: 'note', 'aria-label': 'Note', rows: 3, maxlength: 2000 }, problem.note),
      field('Ticket', textBox({ name: 'ticket', type: 'url', value: problem.ticket, placeholder: 'https://' })),
      h('button', 'Save'),
    ),
  );
}

const history = (problem) =>
  facts(
    ['First seen', problem.firstSeenAt && time(problem.firstSeenAt)],
    ['Last seen', problem.lastSeenAt && time(problem.lastSeenAt)],
    ['First version', problem.firstVersion],
    ['Last version', problem.lastVersion],
    ['Came back in', problem.regressedIn],
    ['Signature', h('code', problem.signature)],
  );
