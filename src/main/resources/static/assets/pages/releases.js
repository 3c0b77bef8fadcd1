// The release gate: may this version roll out?
import { apiUrl } from '../core/api.js';
import { h } from '../core/dom.js';
import { MISSING, bytes, count, plural, rate, ratio, time, words } from '../core/format.js';
import { DEFAULT_RANGE } from '../core/period.js';
import { inPageWords } from '../core/wording.js';
import { interval } from '../parts/bars.js';
import { badge, card, column, numeric, table, wide } from '../parts/blocks.js';
import { snippet } from '../parts/forms.js';
import { leakTable } from '../parts/leak-table.js';
import { empty, loaded } from '../parts/states.js';

const TONES = { pass: 'good', fail: 'bad', inconclusive: 'warn' };
const CHECKS = { oom: 'OOMs', kills: 'Memory kills', heapPeak: 'Heap peak, p90', anonPeak: 'Anonymous peak, p90' };
/** The parameters that only the comparison takes. */
const SETTINGS = ['baseline', 'settleHours', 'tolerance', 'minEffect', 'floor'];
/** The ratios' track runs from one over this to this, on a log scale. */
const REACH = 4;

export const releases = {
  title: 'Releases',
  lead: 'OOMs, memory kills and peaks, like for like: the same device classes on the same days.',
  filters: ['baseline', 'candidate', 'range', 'deviceClass'],
  ownParameters: (view) => Object.keys(passingThrough(view)),
  content: (view) => loaded(view, () => comparison(view)),
};

const isByVersion = (view) => (view.params.get('by') ?? 'appVersion') === 'appVersion';

/** The version that the other tabs are filtered by stays in the address for them. It can't filter two versions. */
const passingThrough = (view) => (isByVersion(view) ? { appVersion: null } : {});

async function comparison(view) {
  const { params } = view;
  if (!params.get('baseline') || !params.get('candidate')) return chooseVersions(view);
  if (params.get('baseline') === params.get('candidate'))
    return empty('Choose two different versions', 'The candidate is judged against the baseline.');
  const answer = await view.report('release-comparison', passingThrough(view));
  const isCompared = answer.checks.some(hasData);
  return [
    h(`section.card.verdict.${TONES[answer.verdict]}`, h('h2', words(answer.verdict)), h('p', inPageWords(answer.reason))),
    isCompared &&
      card(
        'Checks',
        'Any one can fail the release. The intervals hold however often you look.',
        checkTable(answer),
      ),
    card('What was compared', null, sessionTable(answer), answer.notes.map((note) => h('p.muted', inPageWords(note)))),
    isCompared &&
      card('By device class', 'Each cell has the ratio, its interval, and the plain figures.', classTable(answer)),
    card(
      'New leaks',
      null,
      answer.newLeaks.length
        ? leakTable(view, answer.newLeaks, isByVersion(view) && { appVersion: params.get('candidate') })
        : h('p.muted', 'The candidate reported no leak that the baseline did not.'),
    ),
    card('Ask from CI', 'It asks what this page asks, and exits with 0 only on a pass.', snippet(ciStep(view, answer))),
  ];
}

/** The service names the release that is rolling out and the one that it replaces, unless the address has either. */
async function chooseVersions(view) {
  const { params } = view;
  // A version that another page was filtered by is the one to judge.
  const found = await view.report('releases', {
    ...Object.fromEntries(SETTINGS.map((name) => [name, null])),
    ...passingThrough(view),
    candidate: params.get('candidate') || (isByVersion(view) ? params.get('appVersion') : null),
  });
  const pair = { baseline: params.get('baseline') || found.baseline, candidate: found.candidate };
  if (!pair.baseline || !pair.candidate)
    return empty('Nothing to compare yet', 'A comparison needs sessions of two versions in this period.');
  view.signal.throwIfAborted();
  location.replace(view.link('releases', { ...view.pick(...params.keys()), ...pair }));
  // The page at that address takes over, so this one goes on loading.
  return new Promise(() => {});
}

const hasData = (check) => check.candidate.sessions > 0;
const range = (check) => `${ratio(check.ratioLow)} to ${check.ratioHigh == null ? '∞' : ratio(check.ratioHigh)}`;
const figure = (side) => (side.deaths == null ? bytes(side.p90Bytes) : rate(side.rate));

function reading(side) {
  if (side.sessions === 0) return MISSING;
  const sessions = plural(side.sessions, 'session');
  return [figure(side), h('small', side.deaths == null ? sessions : `${count(side.deaths)} of ${sessions}`)];
}

function checkTable(answer) {
  const place = (value) => (value == null ? null : 0.5 + Math.log(value) / Math.log(REACH) / 2);
  const forest = (check) =>
    hasData(check) &&
    interval({
      low: place(check.ratioLow),
      value: place(check.ratio),
      high: place(check.ratioHigh) ?? 1,
      mark: 0.5,
      tone: check.verdict === 'fail' ? 'bad' : 'plain',
    });
  const verdict = (check) => (hasData(check) ? badge(words(check.verdict), TONES[check.verdict]) : badge('No data'));
  // The ratio is near the quotient of the candidate's rate and this one, which explains why it is not the plain one.
  const onCandidateMix = (check) =>
    check.name === 'oom' &&
    rate(answer.baselineRateOnCandidateMix) !== rate(check.baseline.rate) &&
    h('small', `${rate(answer.baselineRateOnCandidateMix)} on the candidate's mix`);
  return table(
    [
      column('Check', (check) => h('span.labels', { title: inPageWords(check.reason) }, CHECKS[check.name], verdict(check))),
      numeric('Ratio', (check) => (hasData(check) ? [ratio(check.ratio), h('small', range(check))] : MISSING)),
      column(h('span.poles', h('span', '← better'), h('span', 'worse →')), forest),
      numeric('Baseline', (check) => [reading(check.baseline), onCandidateMix(check)]),
      numeric('Candidate', (check) => reading(check.candidate)),
    ],
    answer.checks,
  );
}

function sessionTable({ baseline, candidate, settledBefore, sameDays }) {
  const alike = `device class, process, origin and foreground state${sameDays ? ' on the same day' : ''}`;
  const rows = [
    ['allSessions', 'In this period'],
    ['youngSessions', 'Left out: too young', `Those since ${time(settledBefore)} UTC may not have died or reported yet`],
    ['unmatchedSessions', 'Left out: none like them', `The other side has no settled session of their ${alike}`],
    ['repeatOoms', 'Left out: repeated OOMs', 'An install counts for one OOM a day'],
    ['sessions', 'Compared'],
  ];
  const sessions = (title, side) => numeric([title, h('small', side.version)], ([field]) => count(side[field]));
  return table(
    [
      wide('Sessions', ([, title, why]) => [title, why && h('small', why)]),
      sessions('Baseline', baseline),
      sessions('Candidate', candidate),
    ],
    rows.filter(([field, , why]) => !why || baseline[field] + candidate[field] > 0),
  );
}

function classTable({ checks, groups }) {
  const cell = (check) =>
    hasData(check)
      ? [
          check.worse ? badge(check.ratio == null ? '∞' : ratio(check.ratio), 'bad') : ratio(check.ratio),
          h('small', range(check)),
          h('small', `${figure(check.baseline)} → ${figure(check.candidate)}`),
        ]
      : MISSING;
  return table(
    [
      column('Class', (group) => h('span.labels', group.deviceClass, group.worse && badge('Worse', 'bad'))),
      numeric('Sessions', (group) => `${count(group.baseline.sessions)} → ${count(group.candidate.sessions)}`),
      ...checks
        .filter(hasData)
        .map(({ name }) => numeric(CHECKS[name], (group) => cell(group.checks.find((check) => check.name === name)))),
    ],
    groups.filter((group) => group.candidate.sessions > 0),
  );
}

/**
 * Every parameter of the page goes along. The service knows no periods, so one other than its default becomes a start.
 * The query string is percent-encoded, quotes included, so a version's name cannot leave the shell's quotes.
 */
function ciStep(view, answer) {
  const { range: period = [DEFAULT_RANGE], ...question } = view.pick(...view.params.keys());
  const from = period[0] === DEFAULT_RANGE || question.to ? null : answer.from;
  const url = location.origin + apiUrl(view.path('release-comparison'), { from, ...question, ...passingThrough(view) });
  return `curl -fsS -H "Authorization: Bearer $HEADROOM_TOKEN" \\\n  '${url}' \\\n  | jq -en 'input | .reason, .verdict == "pass"'`;
}
