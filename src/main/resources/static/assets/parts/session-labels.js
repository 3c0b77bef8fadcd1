// What the list of sessions and a session's own page both say of it.
import { words } from '../core/format.js';
import { badge } from './blocks.js';

export const deviceName = (session) => [session.manufacturer, session.model].filter(Boolean).join(' ') || null;

/** A log without dates is stored under the time of its upload. */
export const isUndated = (session) => 'logcat.undated' in session.attributes;

export const ending = (session) =>
  session.oomKind
    ? badge(`OOM: ${words(session.oomKind)}`, 'bad')
    : session.killed
      ? badge('Killed for memory', 'warn')
      : null;
