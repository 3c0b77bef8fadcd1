// What an admin manages for one app, a card for each thing.
import { h } from '../core/dom.js';
import { isAdmin } from '../core/me.js';
import { keysCard, readTokensCard, tokensCard } from '../parts/credentials.js';
import { deleteAppCard, deleteInstallCard } from '../parts/deletion.js';
import { sdkSettingsCard } from '../parts/sdk-settings.js';
import { settingsTabs } from '../parts/settings-tabs.js';
import { needsAdmin } from '../parts/states.js';
import { webhooksCard } from '../parts/webhooks.js';

export const settings = {
  title: 'Settings',
  content: (view) => [
    settingsTabs(view, 'settings'),
    h(
      'div.region.narrow',
      isAdmin(view.app) ? adminCards(view) : needsAdmin('Managing keys, tokens, webhooks and deletion'),
    ),
  ],
};

const adminCards = (view) => [
  webhooksCard(view),
  sdkSettingsCard(view),
  keysCard(view),
  tokensCard(view),
  isAdmin() && readTokensCard(view),
  deleteInstallCard(view),
  deleteAppCard(view),
];
