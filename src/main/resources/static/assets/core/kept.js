// What outlives the page that made it, such as a key that is shown only once. It goes with the tab, or at signing out.
const KEY = 'headroom.kept';

const all = () => JSON.parse(sessionStorage.getItem(KEY) ?? '{}');

export const kept = (name) => all()[name];

/** Keeping `undefined` forgets. */
export const keep = (name, value) => sessionStorage.setItem(KEY, JSON.stringify({ ...all(), [name]: value }));

const forgetters = [() => sessionStorage.removeItem(KEY)];

/** For a module that holds a person's things itself. */
export const whenForgetting = (forget) => forgetters.push(forget);

export const forgetAll = () => forgetters.forEach((forget) => forget());
