// How many users die of memory, as facts of one group of the OOM rate. A figure that is not known is left out.

import { h } from '../core/dom.js';
import { count, percent, rate } from '../core/format.js';

export function userFacts(view, group) {
  const worst = { deviceClass: group.deviceClass, installId: group.worstInstallId };
  const outOf = h('small', `${count(group.diedInstalls)} of ${count(group.installs)}`);
  return [
    group.installDeathRate != null && ['Installs that died', [rate(group.installDeathRate), outOf]],
    group.worstInstallId != null && [
      h('a', { href: view.link('sessions', worst) }, "Worst install's share of deaths"),
      percent(group.worstInstallShare),
    ],
  ];
}
