// A dominator tree as a flame graph that hangs downwards. A bar is as wide as the memory that it retains.
import { fill, h } from '../core/dom.js';
import { bytes, percent, plural, simpleName } from '../core/format.js';

/** A bar that is a smaller part of the width waits until the reader zooms in. */
const NARROWEST = 0.002;
const PLATFORM = /^(java|javax|jdk|sun|android|com\.android\.internal|dalvik|libcore)\.|^[a-z]+(\[])+$/;
const HINT = 'Click or Enter zooms in, and Escape out. Arrow keys move, and / searches.';

const fullName = (node) => (node.parent ? `${node.isStatic ? 'static ' : ''}${node.className}` : 'All that is reachable');
const shortName = (node) => (node.parent ? `${node.isStatic ? 'static ' : ''}${simpleName(node.className)}` : fullName(node));

function linked(tree, parent) {
  const node = { ...tree, parent };
  node.children = tree.children.map((child) => linked(child, node));
  return node;
}

const ancestors = (node) => (node.parent ? [...ancestors(node.parent), node.parent] : []);

/** A match below another is part of that one's size, so it is not counted again. */
const outermost = (node, matches) =>
  matches(node) ? [node] : node.children.flatMap((child) => outermost(child, matches));

export function flameGraph(tree) {
  const top = linked(tree);
  const graph = h('div.flame', { role: 'group', 'aria-label': `Flame graph. ${HINT}`, onkeydown: press });
  const detail = h('p.flame-detail');
  const found = h('span.muted', { 'aria-live': 'polite' });
  const search = h('input', {
    type: 'search',
    placeholder: 'Search classes',
    'aria-label': 'Search classes',
    oninput: draw,
    onkeydown: (event) => event.key === 'Enter' && visitNextMatch(event),
  });
  const reset = h('button', { type: 'button', onclick: () => zoom(top) }, 'Zoom out');
  /** The button of each node that is drawn. */
  const bars = new Map();
  let zoomed = top;
  let current = top;

  const matches = (node) => {
    const words = search.value.trim().toLowerCase();
    return words !== '' && node !== top && fullName(node).toLowerCase().includes(words);
  };
  const sizeOf = (node) => `${bytes(node.retainedBytes)}, ${percent(node.retainedBytes / top.retainedBytes)}`;
  const describe = (node) =>
    `${fullName(node)}: ${sizeOf(node)}${node === top || node.isStatic ? '' : `, ${plural(node.count, 'object')}`}`;

  function bar(node, isAbove) {
    const tell = () => fill(detail, describe(node));
    const kind = matches(node) ? 'match' : node === top || PLATFORM.test(node.className) ? 'platform' : 'app';
    const onfocus = () => {
      bars.get(current)?.setAttribute('tabindex', -1);
      current = node;
      button.tabIndex = 0;
      tell();
    };
    const button = h(
      `button.${kind}${isAbove ? '.above' : ''}`,
      { type: 'button', tabindex: node === current ? 0 : -1, 'aria-label': describe(node), title: describe(node) },
      shortName(node),
      h('span', bytes(node.retainedBytes)),
    );
    Object.assign(button, { onfocus, onpointerenter: tell, onclick: () => zoom(node) });
    bars.set(node, button);
    return button;
  }

  const isWide = (node) => node.retainedBytes >= NARROWEST * zoomed.retainedBytes;

  const branch = (node, whole) =>
    h(
      'div',
      { '--width': `${(100 * node.retainedBytes) / whole}%` },
      bar(node),
      h('div.flame-row', node.children.filter(isWide).map((child) => branch(child, node.retainedBytes))),
    );

  function draw() {
    bars.clear();
    fill(graph, ancestors(zoomed).map((node) => bar(node, true)), branch(zoomed, zoomed.retainedBytes));
    reset.disabled = zoomed === top;
    const total = outermost(top, matches).reduce((sum, node) => sum + node.retainedBytes, 0);
    const summary = total ? `Matches retain ${sizeOf({ retainedBytes: total })}. Enter goes to the next.` : 'No match.';
    fill(found, search.value.trim() ? summary : HINT);
  }

  function zoom(node, focused = node) {
    [zoomed, current] = [node, focused];
    draw();
    bars.get(focused).focus();
  }

  function visitNextMatch(event) {
    // Otherwise the same press would go on to the bar that takes the focus.
    event.preventDefault();
    const all = outermost(top, matches).sort((a, b) => b.retainedBytes - a.retainedBytes);
    const next = all[(all.indexOf(current) + 1) % all.length];
    if (!next) return;
    zoom(next);
    search.focus();
  }

  function press(event) {
    const drawn = (nodes = []) => nodes.filter((node) => bars.has(node));
    const siblings = drawn(current.parent?.children);
    const moveTo = (node) => bars.get(node)?.focus();
    const action = {
      ArrowUp: () => moveTo(current.parent),
      ArrowDown: () => moveTo(drawn(current.children)[0]),
      ArrowLeft: () => moveTo(siblings[siblings.indexOf(current) - 1]),
      ArrowRight: () => moveTo(siblings[siblings.indexOf(current) + 1]),
      Escape: () => zoom(top),
      '/': () => search.focus(),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  draw();
  fill(detail, describe(top));
  return h('div.region.flame-graph', h('div.flame-tools', search, reset, found), detail, graph);
}
