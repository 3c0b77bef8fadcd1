// What stands in for a report that found no sessions.
import { h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { debugBuildsLink } from './left-out.js';
import { empty } from './states.js';

/** `answer` is the report that found none. */
export const noSessions = (view, answer) =>
  answer?.debugSessionsLeftOut > 0
    ? empty(
        `Only debug builds so far: ${plural(answer.debugSessionsLeftOut, 'session')}`,
        "They arrived, and are left out of the fleet's figures. ",
        debugBuildsLink(),
      )
    : empty(
        'No sessions here',
        'There are none in this period with these filters. If the app has sent nothing yet, ',
        h('a', { href: view.link('setup') }, 'set it up'),
        ' or ',
        h('a', { href: view.link('upload') }, 'upload a heap dump or a log'),
        '.',
      );
