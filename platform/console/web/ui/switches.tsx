import { Moon, Sun } from 'lucide';
import type { VNode } from 'preact';
import { LANGUAGES } from '../../../../src/language/languages.ts';
import { isDark, language, prefer, strings } from '../preferences.ts';
import { Button } from './button.tsx';

export function Brand(): VNode {
  return (
    <div class="brand">
      <img src="icon.svg" alt="" />
      Linxbox
    </div>
  );
}

/** The buttons that switch to the next language and to the other theme. */
export function Switches(): VNode {
  const next = LANGUAGES[LANGUAGES.indexOf(language()) + 1] ?? LANGUAGES[0];
  return (
    <div class="switches">
      <button type="button" class="button quiet" lang={strings(next).locale} onClick={() => prefer('language', next)}>
        {strings(next).shortName}
      </button>
      <Button
        look="quiet"
        icon={isDark() ? Sun : Moon}
        label={isDark() ? strings().common.lightTheme : strings().common.darkTheme}
        onPress={() => prefer('theme', isDark() ? 'light' : 'dark')}
      />
    </div>
  );
}
