// Builds elements. Strings become text nodes and never markup, whoever wrote them.

/** As in `h('a.quiet', {href}, 'Text')`. A child or attribute that is null, undefined or false is left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(' ');
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    // The content security policy forbids style attributes, but not this.
    else if (name.startsWith('--')) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

const isPresent = (value) => value != null && value !== false;
