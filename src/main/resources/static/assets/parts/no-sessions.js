import { h } from '../core/dom.js';
import { empty } from './states.js';

export const noSessions = (view) =>
  empty(
    'No sessions here',
    'None started in this period with these filters. If the app has sent nothing yet, ',
    h('a', { href: view.link('setup') }, 'set it up'),
    ' or ',
    h('a', { href: view.link('upload') }, 'upload a heap dump or a log'),
    '.',
  );
