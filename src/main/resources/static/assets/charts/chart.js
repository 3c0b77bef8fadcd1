// uPlot, fitted to its container and the colour scheme, with a readout that the pointer or the arrow keys move.
import uPlot from '/webjars/uplot/1.6.30/dist/uPlot.esm.js';
import { fill, h } from '../core/dom.js';

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
export const font = (scale = 1) => `${11 * scale}px ${getComputedStyle(document.body).fontFamily}`;

export const line = (name, more) => ({ stroke: () => colour(name), width: 1.5, points: { show: false }, ...more });

/** Marks the values that have no neighbour, which a line alone would not show. */
export const lonePoints = (name) => ({
  show: false,
  size: 4,
  fill: () => colour(name),
  filter: (plot, series) =>
    plot.data[series].flatMap((value, i, all) =>
      value != null && all[i - 1] == null && all[i + 1] == null ? [i] : [],
    ),
});

export const axis = (more) => ({
  stroke: () => colour('muted'),
  font: font(),
  grid: { stroke: () => colour('grid'), width: 1 },
  ticks: { show: false },
  gap: 7,
  ...more,
});

/** `keys` are triples of a label, a colour's name and a shape: line, area, dash, dot, tick, ring or arrowhead. */
export const legend = (...keys) =>
  h(
    'p.legend',
    keys
      .filter(Boolean)
      .map(([label, name, shape]) => h('span', h(`i.${shape}`, { '--key': `var(--${name})` }), label)),
  );

/** `describe` puts the values at an index into words. They take the caption's place. */
export function chart(view, { label, caption, height, data, describe, options }) {
  const readout = h('output.readout', { 'data-caption': caption });
  const area = h('div.plot', { '--height': `${height}px` });
  const figure = h(
    'figure.chart',
    { tabindex: 0, 'aria-label': `${label}. The arrow keys read its values.` },
    readout,
    area,
  );
  const showValues = ({ cursor }) => fill(readout, cursor.idx == null ? null : describe(cursor.idx));
  const plot = new uPlot(
    {
      width: 300,
      height,
      ms: 1,
      tzDate: (time) => uPlot.tzDate(new Date(time), 'Etc/UTC'),
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false } },
      ...options,
      hooks: { ...options.hooks, setCursor: [showValues] },
    },
    data,
    area,
  );
  followKeys(figure, plot, (index) => fill(readout, describe(index)));
  const sizes = new ResizeObserver(
    ([{ contentRect }]) => contentRect.width && plot.setSize({ width: contentRect.width, height }),
  );
  sizes.observe(area);
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  scheme.addEventListener('change', () => plot.redraw(), { signal: view.signal });
  view.signal.addEventListener('abort', () => {
    sizes.disconnect();
    plot.destroy();
  });
  return figure;
}

function followKeys(figure, plot, onMove) {
  let at = -1;
  figure.addEventListener('keydown', (event) => {
    const last = plot.data[0].length - 1;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    at = Math.max(0, Math.min(last, to));
    plot.setCursor({ left: plot.valToPos(plot.data[0][at], 'x'), top: 1 }, false);
    onMove(at);
  });
}

/** A dashed line across the chart. */
export function drawLevel(plot, value, name) {
  const { ctx, bbox } = plot;
  const y = plot.valToPos(value, 'y', true);
  ctx.save();
  ctx.strokeStyle = colour(name);
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio, 3 * devicePixelRatio]);
  ctx.beginPath();
  ctx.moveTo(bbox.left, y);
  ctx.lineTo(bbox.left + bbox.width, y);
  ctx.stroke();
  ctx.restore();
}
