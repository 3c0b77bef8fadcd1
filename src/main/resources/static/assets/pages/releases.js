// The release gate: may this version roll out?
import { apiUrl } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, percent, plural, points, rate, ratio, time, words } from '../core/format.js';
import { interval } from '../parts/bars.js';
import { badge, card, column, numeric, table, tiles } from '../parts/blocks.js';
import { fleetOf } from '../parts/filters.js';
import { snippet } from '../parts/forms.js';
import { leakTable } from '../parts/leak-table.js';
import { empty, loaded, notes } from '../parts/states.js';

const TONES = { pass: 'good', fail: 'bad', inconclusive: 'warn' };
/** The ratios' track runs from one over this to this, on a log scale. */
const REACH = 8;

export const releases = {
  title: 'Releases',
  lead: 'Two OOM rates, like for like: the same device classes on the same days.',
  filters: ['baseline', 'candidate', 'range', 'deviceClass'],
  content: (view) => loaded(view, () => comparison(view)),
};

async function comparison(view) {
  const question = view.pick('baseline', 'candidate', 'settleHours', 'tolerance');
  if (!question.baseline || !question.candidate) return chooseVersions(view, question);
  if (question.baseline[0] === question.candidate[0])
    return empty('Choose two different versions', 'The candidate is judged against the baseline.');
  const answer = await view.report('release-comparison');
  const { baseline, candidate } = answer;
  return [
    h(`section.card.verdict.${TONES[answer.verdict]}`, h('h2', words(answer.verdict)), h('p', answer.reason)),
    tiles(
      ['OOM rate ratio', [ratio(answer.rateRatio), h('small', `95% interval ${range(answer)}`)]],
      [`Baseline ${baseline.version}`, side(baseline)],
      [`Candidate ${candidate.version}`, side(candidate)],
      ['Shift in peak heap', [points(answer.peakShift), h('small', 'p90 of session peaks')]],
      [
        'More sessions needed',
        answer.moreSessionsNeeded && [count(answer.moreSessionsNeeded), h('small', 'roughly, of the candidate')],
      ],
    ),
    answer.groups.length > 0 &&
      card(
        'By device class',
        `Sessions since ${time(answer.settledBefore)} are too young to count. An install counts for one OOM a day.`,
        classTable(answer.groups),
      ),
    notes(answer.notes),
    card(
      'New leaks',
      null,
      answer.newLeaks.length
        ? leakTable(view, answer.newLeaks)
        : h('p.muted', 'The candidate reported no leak that the baseline did not.'),
    ),
    card(
      'Ask from CI',
      'It judges the last 7 days on all classes, and exits with 0 only on a pass.',
      snippet(ciStep(view, question)),
    ),
  ];
}

/** Fills in the version that another page was filtered by, or the newest, and the one before it. */
async function chooseVersions(view, question) {
  const versions = (await fleetOf(view)).versions.filter((version) => !['unknown', 'other'].includes(version));
  const candidate = question.candidate?.[0] ?? view.params.get('appVersion') ?? versions.at(-1);
  const baseline =
    question.baseline?.[0] ??
    versions[versions.indexOf(candidate) - 1] ??
    versions.find((version) => version !== candidate);
  if (!baseline || !candidate) return empty('Nothing to compare yet', 'A comparison needs sessions of two versions.');
  view.signal.throwIfAborted();
  location.replace(view.link('releases', { ...question, baseline, candidate, appVersion: null }));
  // The page at that address takes over, so this one goes on loading.
  return new Promise(() => {});
}

const range = (of) => `${ratio(of.rateRatioLow)} to ${of.rateRatioHigh == null ? '∞' : ratio(of.rateRatioHigh)}`;

const side = (version) => [
  rate(version.rate),
  h('small', `${count(version.oomSessions)} of ${plural(version.sessions, 'session')}`),
];

function classTable(groups) {
  const place = (value) => (value == null ? null : 0.5 + Math.log(value) / Math.log(REACH) / 2);
  const forest = (group) =>
    interval({
      low: place(group.rateRatioLow),
      value: place(group.rateRatio),
      high: place(group.rateRatioHigh) ?? 1,
      mark: 0.5,
      tone: group.worse ? 'bad' : 'plain',
    });
  const peak = (version) => percent(version.sessionPeak?.p90);
  return table(
    [
      column('Class', (group) => h('span.labels', group.deviceClass, group.worse && badge('Worse', 'bad'))),
      numeric('Baseline', (group) => side(group.baseline)),
      numeric('Candidate', (group) => side(group.candidate)),
      numeric('Ratio', (group) => [ratio(group.rateRatio), h('small', range(group))]),
      column(h('span.poles', h('span', '← better'), h('span', 'worse →')), forest),
      numeric('Peak heap, p90', (group) => [
        `${peak(group.baseline)} → ${peak(group.candidate)}`,
        h('small', points(group.peakShift)),
      ]),
    ],
    groups,
  );
}

/** The query string is percent-encoded, quotes included, so a version's name cannot leave the shell's quotes. */
function ciStep(view, question) {
  const url = location.origin + apiUrl(view.path('release-comparison'), question);
  return `curl -fsS -H "Authorization: Bearer $HEADROOM_TOKEN" \\\n  '${url}' \\\n  | jq -en 'input | .reason, .verdict == "pass"'`;
}
