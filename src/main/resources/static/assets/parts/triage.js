// What people decide about a problem, which is a leak group or a cause of death, and what has been seen of it.
import { send } from '../core/api.js';
import { fill, h } from '../core/dom.js';
import { time, words } from '../core/format.js';
import { canMaintain } from '../core/me.js';
import { card, facts } from './blocks.js';
import { actionForm, field, options, textBox } from './forms.js';
import { fixInWords, statusBadge, ticketLink } from './problem-status.js';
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

  const fixedIn = textBox({
    name: 'fixedIn',
    value: problem.status === 'resolved' && problem.fixedIn,
    placeholder: problem.lastVersion ? `Any version after ${problem.lastVersion}` : 'Any version',
  });
  const allowFixedIn = () => (fixedIn.disabled = choice.value !== 'resolved');
  const choice = h('select', { name: 'status', onchange: allowFixedIn });
  // Nobody can mark a problem as regressed. The menu shows it all the same, so that Save alone never clears it.
  const offer = (group) => {
    const names = ['open', 'resolved', 'ignored', ...(group.status === 'regressed' ? ['regressed'] : [])];
    fill(choice, options(names.map((name) => [name, words(name)]), group.status));
    allowFixedIn();
  };
  offer(problem);
  const save = async (values) => {
    if (values.status === 'regressed') return h('p.muted', 'It stays regressed until you choose another status.');
    const group = await change({ status: values.status, fixedIn: values.fixedIn?.trim() || undefined });
    show(group);
    offer(group);
    return h('p.muted', 'Saved.');
  };
  const form = actionForm(save, field('Mark as', choice), field('Fixed in', fixedIn), h('button.primary', 'Save'));
  return card('Status', current, evidence, form);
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
