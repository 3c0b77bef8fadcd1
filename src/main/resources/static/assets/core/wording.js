// The service speaks to programs, of parameters and requests. The pages speak of their own menus and fields.
import { percent, plural, time, words } from './format.js';

export const ORIGINS = { sdk: 'SDK', otlp: 'OpenTelemetry', logcat: 'Logcat', dump: 'Heap dump' };
export const ENDINGS = { died: 'OOM or kill', oom: 'Fatal OOM', killed: 'Killed for memory' };
export const TRIGGERS = {
  oom: 'An OOM',
  limiter: 'The memory limiter',
  pressure: 'A nearly full heap',
  manual: 'By hand',
};
const UNNAMED = { unknown: 'Not reported', other: 'All others' };
const TRUTHS = { true: 'yes', false: 'no' };

/** Tables are looked up with what an address holds, which may be `constructor`. */
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export const originName = (origin) => lookUp(ORIGINS, origin) ?? origin;

export const triggerName = (trigger) => lookUp(TRIGGERS, trigger) ?? words(trigger);

/** A dimension's value, where the service has a word of its own for none and for the rest. */
export const valueName = (value) => lookUp(UNNAMED, value) ?? String(value);

export const deviceClassName = (name) => (name === 'unknown' ? 'Unknown class' : valueName(name));

/** Epoch milliseconds of a time as the service takes it, or NaN. */
export const instantOf = (text) => (/^\d+$/.test(text) ? Number(text) : Date.parse(text?.replace(' ', '+')));

const moment = (text) => (Number.isNaN(new Date(instantOf(text)).getTime()) ? text : time(instantOf(text)));
const share = (text) => (Number.isNaN(Number(text)) ? text : percent(Number(text)));
const truth = (text) => lookUp(TRUTHS, text) ?? valueName(text);
const short = (signature) => signature.slice(0, 8);

/** As in `36h` to `Last 36 hours`. */
export const rangeName = (range) =>
  range.replace(/^(\d+)([hd])$/, (all, number, unit) => `Last ${plural(Number(number), unit === 'h' ? 'hour' : 'day')}`);

/** For each parameter its label, and how its value reads. */
const PARAMETERS = {
  range: ['Period', rangeName],
  from: ['From', moment],
  to: ['To', moment],
  deviceClass: ['Device class'],
  appVersion: ['Version'],
  apiLevel: ['API level'],
  ramTier: ['RAM'],
  manufacturer: ['Maker'],
  model: ['Model'],
  build: ['Build'],
  process: ['Process'],
  environment: ['Environment'],
  origin: ['Origin', originName],
  state: ['State', words],
  largeHeap: ['Large heap', truth],
  foreground: ['In the foreground', truth],
  installId: ['Install id'],
  session: ['Or a session id'],
  sessionId: ['Session id'],
  baseline: ['Baseline'],
  candidate: ['Candidate'],
  table: ["Play's table"],
  ending: ['Ending', (name) => lookUp(ENDINGS, name) ?? name],
  oom: [ENDINGS.oom, truth],
  killed: [ENDINGS.killed, truth],
  died: [ENDINGS.died, truth],
  minPeak: ['Peak', share],
  peakOver: ['Peak above', share],
  counted: ['Only sessions in the rates', truth],
  leak: ['Leak', short],
  kind: ['Kind of OOM', words],
  oomKind: ['Died of', words],
  oomScreen: ['On the screen', (name) => name || 'none named'],
  oomStack: ['Place in the code', short],
  by: ['Compared by', (name) => parameterLabel(name).toLowerCase()],
  settleHours: ['Hours to settle'],
  tolerance: ['Tolerated rise', share],
  minEffect: ['Least rise that fails', share],
  floor: ['Negligible rate'],
  growthLimitBytes: ['Heap limit'],
  fixedIn: ['Fixed in'],
  ticket: ['Ticket'],
  note: ['Note'],
};

export const parameterLabel = (name) => lookUp(PARAMETERS, name)?.[0] ?? name.replace(/^attribute\./, 'Attribute ');

export const parameterInWords = (name, value) =>
  `${parameterLabel(name)}: ${(lookUp(PARAMETERS, name)?.[1] ?? valueName)(value)}`;

const labels = (names) => names.split(', ').map(parameterLabel).join(', ');

/** In order, each as arguments of `replace`. A sentence that none of them knows is shown as it came. */
const REWORDINGS = [
  [/^Unknown parameter '(.*)'\. This call takes .*/s, (all, name) => `This page has no filter “${parameterLabel(name)}”. Remove it above.`],
  [/^This report has no dimension ([\w.-]+?)[,.]( .*)?$/, (all, name) => `These figures are not kept by “${parameterLabel(name)}”. Remove that filter.`],
  [/^The dimensions \[(.*)] are known together/, (all, names) => `The filters ${labels(names)} work together`],
  ['Start then, or name fewer.', 'Shorten the period, or remove one.'],
  [/^from \(.*\) must be before to \(.*\)\./, 'The period must start before it ends.'],
  [/^(from|to) takes epoch milliseconds.*/s, 'The period in this address is no date. Choose another.'],
  [/^growthLimitBytes .*/s, 'The heap limit is out of range. Give it in MiB, as in 256.'],
  [/^id must be/, 'An application id is'],
  [/^(\w+)(?= (takes|is over|is given|has at most|goes with|must) )/, parameterLabel],
  [' Repeat the parameter to allow several values.', ''],
  [/, as batches give it in app\.\w+\./, '.'],
  [/ (GET|POST) \/api\/v1\/\S+ (lists them|makes another key for it)\./, ''],
  [/Upload each build's with \?build=.*/, 'If it is another build’s, give that build and try again.'],
  [/Send (the same request|this one|it) again|Ask for (it|this one) again/, 'Try again'],
  ['For a report, ask for a shorter window or add a filter', 'Choose a shorter period or add a filter'],
  [/(Group by less, (filter, )?or shorten the|Ask for a lower limit or a shorter) window\./, 'Choose a shorter period, or add a filter.'],
  ['in this window', 'in this period'],
  ['Give analyze --mapping, or upload', 'Upload'],
  ['Choose with analyze --graph.', 'The analyze command can read those.'],
  [/\b\d{4}-\d\d-\d\dT[\d:.]+Z/g, (instant) => `${moment(instant)} UTC`],
];

/** One of the service's errors or notes. */
export const inPageWords = (text) => REWORDINGS.reduce((said, [from, to]) => said.replace(from, to), text);
