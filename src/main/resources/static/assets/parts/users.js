// How many users die of memory, as facts of one group of the OOM rate. A figure that is not known is left out.

import { h } from '../core/dom.js';
import { isThin, outOf, shareOf } from '../core/evidence.js';
import { percent } from '../core/format.js';

export function userFacts(view, group) {
  const { diedInstalls, installs } = group;
  const worst = { deviceClass: group.deviceClass, installId: group.worstInstallId };
  const deaths = group.oomSessions + group.killedSessions;
  return [
    group.installDeathRate != null && [
      group.killedSessions > 0 ? 'Installs that died, kills included' : 'Installs that died',
      [shareOf(diedInstalls, installs), !isThin(diedInstalls, installs) && h('small', outOf(diedInstalls, installs))],
    ],
    group.worstInstallId != null && [
      h('a', { href: view.link('sessions', worst) }, "Worst install's deaths"),
      shareOf(Math.round(group.worstInstallShare * deaths), deaths, percent),
    ],
  ];
}
