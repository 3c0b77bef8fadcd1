// How a GC root holds an object.
import { h } from '../core/dom.js';
import { bytes, plural, simpleName } from '../core/format.js';
import { badge, className } from './blocks.js';

const UNDERLINE = /^[│|\s]*~+\s*$/;
const NAMED_HOLDERS = 3;

/** The fields that hold a retainer, one a line. */
export function holderNames({ heldBy, holders = [heldBy] }) {
  return [
    holders.slice(0, NAMED_HOLDERS).map((name, i) => [i > 0 && [h('br'), h('span.muted', 'and ')], className(name)]),
    holders.length > NAMED_HOLDERS && h('span.muted', ' and more'),
  ];
}

/** A leak's steps, or a retainer's. `end` is the class of the object that they lead to. */
export function referencePath({ gcRoot, steps, omittedSteps }, end, isLeaking) {
  return h(
    'ol.path',
    h(
      'li',
      h('strong', 'GC root'),
      h('small', gcRoot, omittedSteps > 0 && `. ${plural(omittedSteps, 'step')} near the root left out`),
    ),
    steps.map(stop),
    h(isLeaking ? 'li.leaking' : 'li', className(end), ' ', isLeaking && badge('Leaking', 'bad')),
  );
}

function stop(step) {
  const joint = /^[[<]/.test(step.reference) ? ' ' : '.';
  const reference = h(
    'code',
    step.isStatic && 'static ',
    simpleName(step.owner),
    joint,
    step.suspect ? h('mark', step.reference) : step.reference,
  );
  return h(
    step.suspect ? 'li.suspect' : 'li',
    className(step.className),
    step.supertype && h('span.muted.small', ` an anonymous ${simpleName(step.supertype)}`),
    step.retainedBytes != null && h('span.muted.small', ` retains ${bytes(step.retainedBytes)}`),
    h('div', '↓ ', reference, ' ', step.suspect && badge('Suspect', 'bad')),
  );
}

/** The references that a printed trace underlines. */
export const suspectsIn = (text) =>
  text
    .split('\n')
    .filter((line, i, lines) => UNDERLINE.test(lines[i + 1] ?? ''))
    .map((line) => line.replace(/^[│|\s↓]*/, ''));

/** A trace as LeakCanary prints it, with the references that it underlines marked. */
export function printedTrace(text) {
  const marked = (line, i, lines) => {
    const under = lines[i + 1] ?? '';
    if (!UNDERLINE.test(under)) return `${line}\n`;
    const [from, to] = [under.indexOf('~'), under.lastIndexOf('~') + 1];
    return [line.slice(0, from), h('mark', line.slice(from, to)), `${line.slice(to)}\n`];
  };
  return h('pre.trace', text.trimEnd().split('\n').map(marked));
}
