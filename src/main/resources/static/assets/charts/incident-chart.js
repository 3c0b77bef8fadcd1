// The deaths of an incident's slice, hour by hour, from before it began. A phone in a crash loop adds little height.
import uPlot from '/webjars/uplot/1.6.30/dist/uPlot.esm.js';
import { count, plural, time } from '../core/format.js';
import { highest } from '../core/lists.js';
import { HOUR } from '../core/period.js';
import { axis, chart, colour } from './chart.js';
import { timeAxis } from './trends.js';

const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));

const bars = (name) => ({
  fill: () => colour(name),
  width: 0,
  points: { show: false },
  paths: uPlot.paths.bars({ align: 1, size: [0.85] }),
});

const isLooping = ({ deaths, weight }) => deaths - weight >= 1;

export function incidentTrend(view, { what, since, until, hours }) {
  const times = hours.map(({ at }) => Date.parse(at));
  const during = (i) => times[i] >= Date.parse(since) && !(times[i] >= Date.parse(until));
  const deaths = (wanted) => hours.map((hour, i) => (during(i) === wanted ? hour.weight : null));
  const top = highest(hours.map((hour) => hour.weight));
  return chart(view, {
    label: `Deaths an hour, ${what}, up to ${count(top)}`,
    caption: 'Deaths, by the hour that the session started',
    height: 112,
    data: [times, deaths(false), deaths(true)],
    describe: (i) => `${time(times[i])}: ${plural(hours[i].deaths, 'death')}${isLooping(hours[i]) ? ', some in a crash loop' : ''}`,
    options: {
      padding: [8, 16, 0, 0],
      scales: {
        x: { range: [times[0], times.at(-1) + HOUR] },
        y: { range: [0, top] },
      },
      axes: [timeAxis(HOUR), axis({ size: 44, space: 24, incrs: WHOLE_STEPS })],
      series: [{}, bars('muted'), bars('bad')],
    },
  });
}
