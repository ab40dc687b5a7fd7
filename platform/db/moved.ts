import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const MARK = 'MOVED.txt';

export function markMoved(dataDir: string): void {
  writeFileSync(
    join(dataDir, MARK),
    "This folder's database was copied to PostgreSQL. To go back to it, delete this file.\n",
  );
}

/** The old database stays usable, as the way back. But whoever forgets `--database-url` would not notice. */
export function warnIfMoved(
  { dataDir, databaseUrl }: { dataDir: string; databaseUrl?: string },
  warn: (text: string) => void,
): void {
  const mark = join(dataDir, MARK);
  if (!databaseUrl && existsSync(mark))
    warn(
      `${dataDir} was moved to PostgreSQL, and this uses the old copy. Give --database-url, or to stay here, delete ${mark}.`,
    );
}
