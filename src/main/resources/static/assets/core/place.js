// Back and Forward return to where the reader was. The browser cannot do that itself, because a page is still empty
// when it tries. The figures are loaded afresh, since they may have changed; then what was unfolded is unfolded again.

/** By the id of the history's entry. */
const places = new Map();
let entry = null;

history.scrollRestoration = 'manual';

/** Notes the place in the page on show, for the entry that the history has just left. */
export function changePlace(main) {
  // A page that is left while it loads has not got its place back yet.
  if (!main.querySelector('[aria-busy]') || scrollY > 0) {
    places.set(entry, {
      top: scrollY,
      open: [...main.querySelectorAll('details')].map((details) => details.open),
      rows: [...main.querySelectorAll('tbody')].map((body) => body.rows.length),
    });
  }
  entry = history.state?.entry ?? Math.random();
  history.replaceState({ entry }, '');
}

export async function restorePlace(main, signal) {
  const place = places.get(entry);
  if (!place) return;
  await loadingEnded(main);
  // A reader who has begun to scroll has chosen another place.
  if (signal.aborted || scrollY > 0) return;
  for (const [i, body] of main.querySelectorAll('tbody').entries()) await lengthen(body, place.rows[i], signal);
  if (signal.aborted) return;
  main.querySelectorAll('details').forEach((details, i) => (details.open = place.open[i] ?? details.open));
  // A disclosure loads its content at the toggle event, which comes a moment later.
  await new Promise((resolve) => setTimeout(resolve));
  await loadingEnded(main);
  if (!signal.aborted) scrollTo(0, place.top);
}

/** Presses the table's button for more rows, for as long as that brings any. */
async function lengthen(body, wanted, signal) {
  const table = body.closest('.table');
  for (let had = -1; had < body.rows.length && body.rows.length < wanted && !signal.aborted; ) {
    had = body.rows.length;
    table?.querySelector('button.more')?.click();
    await loadingEnded(table ?? body);
  }
}

function loadingEnded(element) {
  return new Promise((resolve) => {
    const check = () => {
      if (element.querySelector('[aria-busy]')) return;
      changes.disconnect();
      resolve();
    };
    const changes = new MutationObserver(check);
    changes.observe(element, { subtree: true, childList: true, attributeFilter: ['aria-busy'] });
    check();
  });
}
