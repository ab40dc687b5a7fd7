import { QueryClientProvider } from '@tanstack/preact-query';
import { render } from 'preact';
import { App } from './app.tsx';
import { cache } from './data.ts';
import { ignoreDoubleClicks } from './double-clicks.ts';
import { applyPreferences, SYSTEM_IS_DARK } from './preferences.ts';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/content.css';
import './styles/pages.css';

applyPreferences();
matchMedia(SYSTEM_IS_DARK).addEventListener('change', applyPreferences);
ignoreDoubleClicks();
render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
  document.getElementById('app') as HTMLElement,
);
