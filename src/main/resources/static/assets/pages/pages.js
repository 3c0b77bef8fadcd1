// Which page an address names. A page is a title, the filters that it takes, and `content(view)`.
import { h } from '../core/dom.js';
import { empty } from '../parts/states.js';
import { auditLog } from './audit-log.js';
import { cause } from './cause.js';
import { discards } from './discards.js';
import { dump } from './dump.js';
import { dumpComparison } from './dump-comparison.js';
import { dumps } from './dumps.js';
import { gc } from './gc.js';
import { leak } from './leak.js';
import { leaks } from './leaks.js';
import { mappings } from './mappings.js';
import { ooms } from './ooms.js';
import { overview } from './overview.js';
import { play } from './play.js';
import { releases } from './releases.js';
import { screens } from './screens.js';
import { session } from './session.js';
import { sessions } from './sessions.js';
import { settings } from './settings.js';
import { newApp, setup } from './setup.js';
import { upload } from './upload.js';

const LISTS = new Map(
  Object.entries({
    overview,
    ooms,
    screens,
    gc,
    'play-limits': play,
    leaks,
    releases,
    sessions,
    'heap-dumps': dumps,
    'heap-comparison': dumpComparison,
    upload,
    setup,
    settings,
    mappings,
    discards,
    'audit-log': auditLog,
  }),
);
const DETAILS = new Map(Object.entries({ leaks: leak, sessions: session, 'heap-dumps': dump, 'oom-causes': cause }));

export function pageAt({ app, page, id }, apps) {
  if (!app && page === 'new') return newApp;
  if (app && !apps.includes(app)) return missing(`There is no app ${app}`);
  const found = app && (id ? DETAILS : LISTS).get(page);
  return found ? { tab: page, ...found } : missing('There is no such page');
}

const missing = (why) => ({ title: 'Not found', content: () => empty(why, h('a', { href: '#' }, 'Go to the start')) });
