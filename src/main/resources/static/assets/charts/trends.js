// A report's series, over its window.
import { ENOUGH_READINGS, isThinRate, outOf, repeats, scaleSetters, setsScale } from '../core/evidence.js';
import { count, day, decimal, hour, percent, rate, time } from '../core/format.js';
import { highest } from '../core/lists.js';
import { DAY, HOUR } from '../core/period.js';
import { axis, chart, colour, drawLevel, legend, line, lonePoints } from './chart.js';

/** Hours are too noisy past this. */
const LONGEST_BY_HOUR = 3 * DAY + HOUR;

/**
 * A series over the window of the answer `totals`: by the day, or by the hour where the window is short or only a short
 * stretch of it has data. `ask` gets it, given the parameters that differ.
 */
export async function seriesOver(totals, ask) {
  let [from, to] = [totals.from, totals.to].map(Date.parse);
  if (to - from > LONGEST_BY_HOUR) {
    const daily = await ask({ interval: 'day' });
    const days = daily.groups.map((group) => Date.parse(group.at)).sort((a, b) => a - b);
    if (!days.length || days.at(-1) + DAY - days[0] > LONGEST_BY_HOUR) return { ...daily, step: DAY };
    [from, to] = [Math.max(from, days[0]), Math.min(to, days.at(-1) + DAY)];
  }
  return { ...(await ask({ interval: 'hour', from, to })), step: HOUR };
}

const captionOf = (label, { step }) => `${label}, by the ${step === DAY ? 'day' : 'hour'}`;

/** One class's groups at every step of the window, so that a step without data is a gap. */
function steps({ from, to, step, groups }, deviceClass) {
  const own = groups.filter((group) => group.deviceClass === deviceClass);
  const byTime = new Map(own.map((group) => [Date.parse(group.at), group]));
  const times = [];
  for (let at = Math.floor(Date.parse(from) / step) * step; at < Date.parse(to); at += step) times.push(at);
  return { times, groups: times.map((at) => byTime.get(at)) };
}

export function timeAxis(step) {
  const incrs = [1, 2, 3, 6, 12, 24, 48, 96, 168, 336, 720, 2160, 8760]
    .map((hours) => hours * HOUR)
    .filter((incr) => incr >= step);
  const values = (plot, ticks) => ticks.map((at) => (at % DAY ? hour(at) : day(at)));
  return axis({ size: 26, space: 56, grid: { show: false }, incrs, values });
}

/** Each of `lines` takes its value from a step's group, or gives null. `draw` adds to the finished chart. */
function trend(view, series, deviceClass, { label, lines, describe, top, draw, ...options }) {
  const { times, groups } = steps(series, deviceClass);
  const when = series.step === DAY ? day : time;
  return chart(view, {
    label: `${label} on ${deviceClass}, from 0 to ${decimal(top * 100)}%`,
    caption: captionOf(label, series),
    height: 136,
    data: [times, ...lines.map((value) => groups.map((group) => (group && value(group)) ?? null))],
    describe: (i) => `${when(times[i])}: ${groups[i] ? describe(groups[i]) : 'no data'}`,
    options: {
      padding: [8, 16, 0, 0],
      scales: { x: { range: [times[0], Math.max(times.at(-1), times[0] + series.step)] }, y: { range: [0, top] } },
      axes: [
        timeAxis(series.step),
        axis({ size: 44, space: 24, values: (plot, ticks) => ticks.map((tick) => `${decimal(tick * 100)}%`) }),
      ],
      hooks: { draw: [(plot) => draw(plot, groups)] },
      ...options,
    },
  });
}

const edge = () => line('band-outer', { width: 0 });
const band = (upper, lower, name) => ({ series: [upper, lower], fill: () => colour(name) });

/** A band needs two steps to have any width. For a step without neighbours this draws it as a bar. */
function drawLoneBand(plot, upper, lower, name) {
  const { ctx, data } = plot;
  const y = (value) => plot.valToPos(Math.min(value, plot.scales.y.max), 'y', true);
  ctx.save();
  ctx.fillStyle = colour(name);
  data[upper].forEach((high, i, all) => {
    if (high == null || all[i - 1] != null || all[i + 1] != null) return;
    const x = plot.valToPos(data[0][i], 'x', true);
    ctx.fillRect(x - 4 * devicePixelRatio, y(high), 8 * devicePixelRatio, y(data[lower][i]) - y(high));
  });
  ctx.restore();
}

/** A ring at a value or, where that is above the axis, an arrowhead at the top. */
function drawAside(plot, index, value) {
  const { ctx } = plot;
  const size = 2.5 * devicePixelRatio;
  const x = plot.valToPos(plot.data[0][index], 'x', true);
  const y = plot.valToPos(Math.min(value, plot.scales.y.max), 'y', true);
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour('muted'), lineWidth: devicePixelRatio });
  ctx.beginPath();
  if (value <= plot.scales.y.max) {
    ctx.arc(x, y, size, 0, 2 * Math.PI);
  } else {
    ctx.moveTo(x - 1.5 * size, y + size);
    ctx.lineTo(x, y - 1.5 * size);
    ctx.lineTo(x + 1.5 * size, y + size);
    ctx.closePath();
  }
  ctx.stroke();
  ctx.restore();
}

export const utilizationTrend = (view, series, deviceClass) =>
  trend(view, series, deviceClass, {
    label: 'Heap utilization',
    lines: ['p99', 'p90', 'p50'].map((rank) => (group) => group[rank]),
    describe: (group) => `${percent(group.p50)}, p90 ${percent(group.p90)}, p99 ${percent(group.p99)}`,
    top: Math.max(1, highest(series.groups.map((group) => (group.snapshots >= ENOUGH_READINGS ? group.p99 : 0)))),
    series: [{}, edge(), edge(), line('accent', { points: lonePoints('accent') })],
    bands: [band(1, 2, 'band-outer'), band(2, 3, 'band-inner')],
    draw(plot, groups) {
      drawLoneBand(plot, 1, 2, 'band-outer');
      drawLoneBand(plot, 2, 3, 'band-inner');
      drawLevel(plot, 0.8, 'warn');
      groups.forEach((group, i) => group?.p50 > plot.scales.y.max && drawAside(plot, i, group.p50));
    },
  });

export const utilizationLegend = () =>
  legend(
    ['Median utilization', 'accent', 'line'],
    ['to p90', 'band-inner', 'area'],
    ['to p99', 'band-outer', 'area'],
    ['80% of the limit', 'warn', 'dash'],
  );

/**
 * The end of the axis that all classes share. It has room for each step that may set a scale, and for twice the rate of
 * each such class over the period. Whatever lies above that rests on little evidence, and is marked at the edge.
 */
export function rateAxisTop(totals, series) {
  const topRate = (groups) => highest(groups.map((group) => group.withoutRepeats.rate));
  const needed = Math.max(1.25 * topRate(series.groups.filter(setsScale)), 2 * topRate(scaleSetters(totals.groups)));
  return Math.min(1, needed) || 0.01;
}

/** `total` is the class's group over the period. Crash loops are left out, and the line skips the thin steps. */
export const rateTrend = (view, series, total, top) =>
  trend(view, series, total.deviceClass, {
    label: 'OOM rate',
    lines: ['rateHigh', 'rateLow', 'rate'].map((name) => (group) => (isThinRate(group) ? null : group.withoutRepeats[name])),
    describe: describeRate,
    top,
    series: [{}, edge(), edge(), line('accent', { points: lonePoints('accent') })],
    bands: [band(1, 2, 'band-outer')],
    draw(plot, groups) {
      drawLoneBand(plot, 1, 2, 'band-outer');
      if (!isThinRate(total) && total.withoutRepeats.rate <= top) drawLevel(plot, total.withoutRepeats.rate, 'accent');
      groups.forEach((group, i) => {
        if (group && (isThinRate(group) || group.withoutRepeats.rate > top)) drawAside(plot, i, group.withoutRepeats.rate);
      });
    },
  });

function describeRate(group) {
  const counted = group.withoutRepeats;
  const counts = outOf(counted.oomSessions, counted.sessions);
  const again = repeats(group) > 0 ? `, and ${count(repeats(group))} again` : '';
  return (isThinRate(group) ? `${counts} died` : `${rate(counted.rate)}, ${counts}`) + again;
}

export const rateLegend = () =>
  legend(
    ['OOM rate, without crash loops', 'accent', 'line'],
    ['95% interval', 'band-outer', 'area'],
    ['Over the period', 'accent', 'dash'],
    ['Too few sessions', 'muted', 'ring'],
    ['Above the axis', 'muted', 'arrowhead'],
  );
