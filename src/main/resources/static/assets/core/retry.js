// What broke one part of a page has mostly broken the others, so trying one again tries them all.
const tries = new EventTarget();

export const tryAgain = () => tries.dispatchEvent(new Event('try'));

/** Runs `load` at the next try, unless its page has gone by then. */
export const atNextTry = (load, signal) => tries.addEventListener('try', load, { once: true, signal });

/** What `ask` resolves to, at whichever try it first succeeds. For what has no place to show a failure, like a menu. */
export const eventually = (ask, signal) =>
  ask().catch(() => new Promise((resolve) => atNextTry(() => resolve(eventually(ask, signal)), signal)));
