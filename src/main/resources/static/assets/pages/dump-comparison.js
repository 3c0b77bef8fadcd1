// What grew between two dumps, or between the dumps of two versions or classes.
import { h } from '../core/dom.js';
import { bytes, plural, time } from '../core/format.js';
import { field, menu } from '../parts/forms.js';
import { growthCard } from '../parts/growth.js';
import { empty, loaded, notes } from '../parts/states.js';

const KINDS = [
  ['appVersion', 'Versions'],
  ['deviceClass', 'Device classes'],
  ['dump', 'Dumps'],
];
const OWN_PARAMETERS = { by: null, baseline: null, candidate: null };

export const dumpComparison = {
  title: 'Compare heap dumps',
  lead: 'What grew, by the fields that hold it.',
  tab: 'heap-dumps',
  filters: ['range'],
  ownParameters: () => Object.keys(OWN_PARAMETERS),
  content: (view) => loaded(view, () => comparison(view)),
};

async function comparison(view) {
  const by = view.params.get('by') ?? 'appVersion';
  const choices = await choicesOf(view, by);
  const values = choices.map(([value]) => value);
  const candidate = view.params.get('candidate') ?? values.at(-1);
  const baseline =
    view.params.get('baseline') ?? values[values.indexOf(candidate) - 1] ?? values.find((value) => value !== candidate);
  const go = (changes) => location.assign(view.link('heap-comparison', changes));
  const side = (label, name, chosen) => {
    const onchange = ({ target }) => go({ by, baseline, candidate, [name]: target.value });
    return field(label, menu({ name, onchange }, values.includes(chosen) ? choices : [...choices, [chosen, chosen]], chosen));
  };
  const kind = field('Compare', menu({ name: 'by', onchange: ({ target }) => go({ by: target.value }) }, KINDS, by));
  if (!baseline || !candidate) {
    return [h('div.fields', kind), empty('Nothing to compare', 'This period has no two of these with an analysed dump.')];
  }
  const question = { by, baseline, candidate };
  return [
    h('div.fields', kind, side('Baseline', 'baseline', baseline), side('Candidate', 'candidate', candidate)),
    loaded(view, () => growth(view, question)),
  ];
}

async function growth(view, question) {
  const ofDumps = question.by === 'dump';
  const answer = await (ofDumps
    ? view.get('heap-comparison', question)
    : view.report('heap-comparison', { [question.by]: null, ...question }));
  const { baseline, candidate } = answer;
  const dumpsOf = (side, label) => {
    const href = view.link('heap-dumps', ofDumps ? { id: side.name } : { [question.by]: side.name });
    return h('a', { href }, ofDumps ? `the ${label}` : `${plural(side.dumps, 'dump')} of ${side.name}`);
  };
  return [
    notes(answer.notes),
    growthCard(baseline.reachableBytes, candidate.reachableBytes, answer.growth),
    h('p.muted', ofDumps ? 'Open ' : 'Means over ', dumpsOf(baseline, 'baseline'), ' and ', dumpsOf(candidate, 'candidate'), '.'),
  ];
}

/** Pairs of a value and its label, the oldest or smallest first. */
async function choicesOf(view, by) {
  if (by === 'dump') {
    const { dumps } = await view.report('heap-dumps', { ...OWN_PARAMETERS, status: 'done', limit: 200 });
    return dumps
      .toReversed()
      .map((dump) => [dump.id, `${time(dump.receivedAt)}, ${dump.appVersion}, ${bytes(dump.reachableBytes)}`]);
  }
  const { groups } = await view.report('heap-composition', { ...OWN_PARAMETERS, [by]: null, groupBy: by, limit: 0 });
  return groups.map((group) => [group[by], group[by]]);
}
