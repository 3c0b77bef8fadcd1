// What the answer to a batch tells the SDK.
import { send } from '../core/api.js';
import { h } from '../core/dom.js';
import { card } from './blocks.js';
import { actionForm, field, menu, textBox } from './forms.js';
import { loaded } from './states.js';

const CHOICES = [
  ['true', 'On'],
  ['false', 'Off'],
];

export const sdkSettingsCard = (view) =>
  card(
    'SDK',
    'Each phone follows these from its next batch on, without a release.',
    loaded(view, async () => form(view, await view.get('sdk-settings'))),
  );

function form(view, settings) {
  const save = async ({ enabled, heapGraphs, sampleRate }) => {
    await send('PUT', view.path('sdk-settings'), {
      enabled: enabled === 'true',
      heapGraphs: heapGraphs === 'true',
      sampleRate: sampleRate === '' ? null : Number(sampleRate),
    });
    return h('p.muted', 'Saved.');
  };
  const rate = { type: 'number', min: '0', max: '1', step: 'any', placeholder: 'None' };
  return actionForm(
    save,
    field('SDK', menu({ name: 'enabled' }, CHOICES, String(settings.enabled))),
    field('Heap graphs', menu({ name: 'heapGraphs' }, CHOICES, String(settings.heapGraphs))),
    field('Highest sample rate, 0 to 1', textBox({ name: 'sampleRate', value: settings.sampleRate?.toString(), ...rate })),
    h('button', 'Save'),
  );
}
