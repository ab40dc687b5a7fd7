import { spawn } from 'node:child_process';
import type { Logger } from '../../../src/base/log.ts';
import { SupervisedProcess } from '../../../src/base/supervised-process.ts';

const OPTIONS = ['--bias=pull-up', '--edges=falling', '--debounce-period=30ms', '--consumer=linxbox', '--format=%E'];

/** A push button between a GPIO line and ground, watched by the `gpiomon` of libgpiod 2. */
export function gpioButton(line: string, onPress: () => void, log: Logger): SupervisedProcess {
  let logged: string | undefined;
  return new SupervisedProcess({
    name: 'gpiomon',
    launch: () => spawn('gpiomon', [...OPTIONS, line]),
    aptPackage: 'gpiod',
    onOutput: onPress,
    onFailure(cause: string): void {
      if (cause !== logged) log.warn(`The button on ${line} cannot be read: ${cause}. The device keeps trying.`);
      logged = cause;
    },
  });
}
