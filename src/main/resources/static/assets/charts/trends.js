// A report's series, over its window.
import { count, day, decimal, hour, percent, rate, time } from '../core/format.js';
import { highest } from '../core/lists.js';
import { axis, chart, colour, drawLevel, legend, line, lonePoints } from './chart.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** The interval for a series over an answer's window. Hours are too noisy past a few days. */
export const intervalOf = ({ from, to }) => (Date.parse(to) - Date.parse(from) > 3 * DAY ? 'day' : 'hour');

/** One class's groups at every step of the window, so that a step without data is a gap. */
function steps(series, deviceClass) {
  const step = intervalOf(series) === 'day' ? DAY : HOUR;
  const own = series.groups.filter((group) => group.deviceClass === deviceClass);
  const byTime = new Map(own.map((group) => [Date.parse(group.at), group]));
  const times = [];
  for (let at = Math.floor(Date.parse(series.from) / step) * step; at < Date.parse(series.to); at += step)
    times.push(at);
  return { times, groups: times.map((at) => byTime.get(at)), step, when: step === DAY ? day : time };
}

export function timeAxis(step) {
  const incrs = [1, 2, 3, 6, 12, 24, 48, 96, 168, 336, 720, 2160, 8760]
    .map((hours) => hours * HOUR)
    .filter((incr) => incr >= step);
  const values = (plot, ticks) => ticks.map((at) => (at % DAY ? hour(at) : day(at)));
  return axis({ size: 26, space: 56, grid: { show: false }, incrs, values });
}

function trend(view, series, deviceClass, { label, fields, describe, top, ...options }) {
  const { times, groups, step, when } = steps(series, deviceClass);
  return chart(view, {
    label: `${label} on ${deviceClass}`,
    caption: label,
    height: 136,
    data: [times, ...fields.map((field) => groups.map((group) => group?.[field] ?? null))],
    describe: (i) => `${when(times[i])}: ${groups[i] ? describe(groups[i]) : 'no data'}`,
    options: {
      padding: [8, 16, 0, 0],
      scales: { y: { range: [0, top] } },
      axes: [
        timeAxis(step),
        axis({ size: 44, space: 24, values: (plot, ticks) => ticks.map((tick) => `${decimal(tick * 100)}%`) }),
      ],
      ...options,
    },
  });
}

const edge = () => line('band-outer', { width: 0 });
const band = (upper, lower, name) => ({ series: [upper, lower], fill: () => colour(name) });

export const utilizationTrend = (view, series, deviceClass) =>
  trend(view, series, deviceClass, {
    label: 'Heap utilization',
    fields: ['p99', 'p90', 'p50'],
    describe: (group) => `${percent(group.p50)}, p90 ${percent(group.p90)}, p99 ${percent(group.p99)}`,
    top: Math.max(1, highest(series.groups.map((group) => group.p99))),
    series: [{}, edge(), edge(), line('accent', { points: lonePoints('accent') })],
    bands: [band(1, 2, 'band-outer'), band(2, 3, 'band-inner')],
    hooks: { draw: [(plot) => drawLevel(plot, 0.8, 'warn')] },
  });

export const utilizationLegend = () =>
  legend(
    ['Median utilization', 'accent', 'line'],
    ['to p90', 'band-inner', 'area'],
    ['to p99', 'band-outer', 'area'],
    ['80% of the limit', 'warn', 'dash'],
  );

export const rateTrend = (view, series, deviceClass) =>
  trend(view, series, deviceClass, {
    label: 'OOM rate',
    fields: ['rateHigh', 'rateLow', 'rate'],
    describe: (group) => `${rate(group.rate)}, ${count(group.oomSessions)} of ${count(group.sessions)}`,
    // By the rates: one thin hour's interval would flatten all the others.
    top: Math.min(1, 1.4 * highest(series.groups.map((group) => group.rate))) || 0.01,
    series: [{}, edge(), edge(), line('accent', { points: lonePoints('accent') })],
    bands: [band(1, 2, 'band-outer')],
  });

export const rateLegend = () => legend(['OOM rate', 'accent', 'line'], ['95% interval', 'band-outer', 'area']);
