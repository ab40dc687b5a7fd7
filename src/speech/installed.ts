import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../base/errors.ts';
import { CATALOG, type ModelsPlace, modelPath, modelsDirOf } from './catalog.ts';
import { DECODER_FILE, ENCODER_FILE, WEIGHTS_FILE } from './whisper/layout.ts';

/** Whether the chosen model is there to load. A Whisper that has been converted no longer needs its weights. */
export function isInstalled(choice: string, place: ModelsPlace): boolean {
  const path = modelPath(choice, place);
  if (existsSync(join(path, DECODER_FILE))) return true;
  return (
    CATALOG.get(choice)?.files.every((file) => existsSync(join(modelsDirOf(place), file.path))) ?? existsSync(path)
  );
}

/** The files of a catalog's model that are loaded, under the models folder. */
export function loadedFilesOf(name: string): string[] {
  const { kind, path, files = [] } = CATALOG.get(name) ?? {};
  return kind === 'whisper'
    ? ['tokenizer.json', ENCODER_FILE, DECODER_FILE].map((file) => `${path}/${file}`)
    : files.map((file) => file.path);
}

/** Converts the Whisper in `dir`, unless that was done. */
export async function prepareWhisper(dir: string): Promise<void> {
  if (existsSync(join(dir, DECODER_FILE))) return;
  try {
    await (await import('./whisper/convert.ts')).convertWhisper(dir);
  } catch (error) {
    throw new UserError(
      `${dir} cannot be used as a Whisper model (${messageOf(error)}). It must be a writable folder with config.json, tokenizer.json and ${WEIGHTS_FILE}`,
    );
  }
}
