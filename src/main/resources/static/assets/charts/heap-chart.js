// One process's heap over time against its limit, with its collections, screens and OOMs.
import { h } from '../core/dom.js';
import { MIB, bytes, decimal, elapsed, micros, percent, words } from '../core/format.js';
import { highest } from '../core/lists.js';
import { shortScreenName } from '../parts/screen-name.js';
import { axis, chart, colour, drawLevel, font, legend, line } from './chart.js';

const FRAME_MICROS = 16_000;
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400, 604_800, 31_536_000].map(
  (s) => s * 1000,
);

export const isLongStall = (gc) => gc.stallMicros > FRAME_MICROS;

/** Times are epoch milliseconds, and are shown from `start` on. Each of `kills` has its time and a `label`. */
export function heapChart(
  view,
  { start, limit, snapshots, collections, ooms, kills = [], stallLabel = 'Stall over a frame' },
) {
  const moments = [
    ...snapshots.map((snapshot) => ({ at: snapshot.at - start, snapshot })),
    ...collections.map((gc) => ({ at: gc.at - start, gc })),
    ...ooms.map((oom) => ({ at: oom.at - start, oom })),
    ...kills.map((kill) => ({ at: kill.at - start, kill })),
  ].sort((a, b) => a.at - b.at);
  const inMib = (pick) => moments.map((moment) => (pick(moment) == null ? null : pick(moment) / MIB));
  const used = inMib((moment) => moment.snapshot?.usedBytes);
  const afterGc = inMib((moment) => moment.gc?.usedAfterBytes);
  const top = 1.08 * highest([(limit ?? 0) / MIB, highest(used), highest(afterGc)]) || 1;
  const screens = visits(moments);
  const draw = (plot) => {
    if (limit) drawLevel(plot, limit / MIB, 'bad');
    drawMarks(plot, moments, screens);
  };
  const figure = chart(view, {
    label: 'Heap over time',
    caption: 'Point to read, drag to zoom, double-click to reset',
    height: 320,
    data: [moments.map((moment) => moment.at), used, afterGc],
    describe: (i) => describe(moments[i], limit),
    options: {
      padding: [screens.length ? 28 : 10, 20, 0, 0],
      cursor: { y: false, points: { show: false } },
      scales: {
        x: { time: false, range: (plot, from, to) => [from, Math.max(to, from + 1000)] },
        y: { range: [0, top] },
      },
      axes: [
        axis({
          size: 26,
          space: 56,
          incrs: TICKS,
          grid: { show: false },
          values: (plot, ticks) => ticks.map((at) => elapsed(at)),
        }),
        axis({ size: 62, values: (plot, ticks) => ticks.map((tick) => `${decimal(tick)} MiB`) }),
      ],
      series: [
        {},
        line('accent', {
          width: 2,
          spanGaps: true,
          fill: () => colour('band-outer'),
          points: dots('accent', snapshots.length < 3),
        }),
        line('gc', { paths: () => null, points: dots('gc', true) }),
      ],
      hooks: { draw: [draw] },
    },
  });
  return h(
    'div',
    figure,
    legend(
      snapshots.length > 0 && ['Heap in use', 'accent', 'line'],
      highest(afterGc) > 0 && ['After a GC', 'gc', 'dot'],
      collections.some(isLongStall) && [stallLabel, 'warn', 'tick'],
      limit && [`Limit, ${bytes(limit)}`, 'bad', 'dash'],
      ooms.length > 0 && ['OOM', 'bad', 'tick'],
      kills.length > 0 && [kills[0].label, 'kill', 'tick'],
    ),
  );
}

const dots = (name, show) => ({ show, size: 5, width: 0, fill: () => colour(name) });

/** The stretches on one screen. */
function visits(moments) {
  const changes = moments
    .filter((moment) => moment.snapshot)
    .map(({ at, snapshot }) => ({ from: at, name: snapshot.foreground === false ? words(snapshot.state) : snapshot.screen }))
    .filter((visit, i, all) => i === 0 || visit.name !== all[i - 1].name);
  return changes
    .map((visit, i) => ({ ...visit, to: changes[i + 1]?.from ?? moments.at(-1).at }))
    .filter((visit) => visit.name);
}

function describe({ at, snapshot, gc, oom, kill }, limit) {
  const share = (value) => (limit ? `${bytes(value)}, ${percent(value / limit)} of the limit` : bytes(value));
  const parts = [
    elapsed(at),
    snapshot && share(snapshot.usedBytes),
    snapshot?.screen && shortScreenName(snapshot.screen),
    snapshot?.nativeBytes != null && `${bytes(snapshot.nativeBytes)} native`,
    snapshot?.threads != null && `${snapshot.threads} threads`,
    gc?.cause && `${gc.cause} GC, stalled ${micros(gc.stallMicros)}`,
    gc?.usedAfterBytes != null && `${share(gc.usedAfterBytes)} left after GC`,
    oom && (oom.fatal ? 'Fatal OOM' : 'OOM'),
    kill?.label,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** The whole name, or its class, or the start of that. Nothing where too little of it would be left to tell. */
function fitted(ctx, name, room) {
  const short = shortScreenName(name);
  const starts = [24, 16, 10, 6].filter((length) => length < short.length).map((length) => `${short.slice(0, length)}…`);
  return [name, short, ...starts].find((text) => ctx.measureText(text).width < room);
}

function drawMarks(plot, moments, screens) {
  const { ctx, bbox } = plot;
  const px = devicePixelRatio;
  const x = (at) => plot.valToPos(at, 'x', true);
  const [ink, strip, warn, bad, killed] = ['text', 'sunken', 'warn', 'bad', 'kill'].map(colour);
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left - px, 0, bbox.width + 2 * px, bbox.top + bbox.height);
  ctx.clip();
  Object.assign(ctx, { font: font(px), textAlign: 'left', textBaseline: 'middle' });
  for (const { from, to, name } of screens) {
    const left = Math.max(x(from), bbox.left);
    const width = Math.max(0, x(to) - left - 2 * px);
    ctx.fillStyle = strip;
    ctx.fillRect(left, 2 * px, width, 20 * px);
    ctx.fillStyle = ink;
    const label = fitted(ctx, name, width - 8 * px);
    if (label) ctx.fillText(label, left + 4 * px, 12 * px);
  }
  for (const { at, gc, oom, kill } of moments) {
    if (!oom && !kill && !(gc && isLongStall(gc))) continue;
    const height = gc ? 12 * px : bbox.height;
    ctx.fillStyle = gc ? warn : oom ? bad : killed;
    ctx.fillRect(x(at) - px, bbox.top + bbox.height - height, 2 * px, height);
  }
  ctx.restore();
}
