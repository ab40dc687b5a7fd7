import { type Logger, pino } from 'pino';
import { printable } from './text.ts';

export type { Logger };
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Logs to stderr as JSON lines, or, given `print`, as plain sentences for a person. */
export function createLogger(level: LogLevel, print?: (line: string) => void): Logger {
  const options = { level, base: null, formatters: { level: (label: string) => ({ level: label }) } };
  if (!print) return pino(options, process.stderr);
  return pino(options, {
    write(line: string): void {
      const entry: { level: string; msg: string; err?: { stack?: string } } = JSON.parse(line);
      const prefix = entry.level === 'info' ? '' : `${entry.level}: `;
      print(printable(`${prefix}${entry.msg}${entry.err?.stack ? `\n${entry.err.stack}` : ''}`));
    },
  });
}

/** The logger of a long-running command: sentences at a terminal, JSON for journald and pipes. */
export function createServiceLogger(level: LogLevel): Logger {
  return createLogger(level, process.stderr.isTTY ? console.error : undefined);
}
