import { join } from 'node:path';
import { messageOf, UserError } from '../base/errors.ts';
import { isHttpUrl } from '../base/text.ts';
import { CATALOG, type Model, type ModelFile, type ModelsPlace, modelPath, modelsDirOf } from './catalog.ts';
import { download } from './download.ts';
import { prepareWhisper } from './installed.ts';

export function megabytes(files: readonly ModelFile[]): number {
  return Math.ceil(files.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
}

/** Fetches these models. When one fails, the others are still fetched. */
export async function pull(names: string[], place: ModelsPlace): Promise<void> {
  const hub = (process.env.HF_ENDPOINT?.trim() || 'https://huggingface.co').replace(/\/+$/, '');
  if (!isHttpUrl(hub)) throw new UserError('HF_ENDPOINT must be an http(s) URL, such as https://hf-mirror.com.');
  const models = names.map((name): [string, Model] => {
    const model = CATALOG.get(name);
    if (!model) throw new UserError(`There is no model "${name}". Use ${[...CATALOG.keys()].join(', ')}.`);
    return [name, model];
  });
  const faults: string[] = [];
  for (const [name, { kind, files, licence }] of models) {
    console.error(`${name} (${megabytes(files)} MB, ${licence})`);
    const faultsBefore = faults.length;
    for (const file of files) {
      const target = join(modelsDirOf(place), file.path);
      const url = isHttpUrl(file.source) ? file.source : `${hub}/${file.source}`;
      await download({ ...file, url, target, onProgress: progressOf(file) }).catch((error) =>
        faults.push(`${name}: ${messageOf(error)}\n  You can also put that file at ${target}`),
      );
    }
    if (kind === 'whisper' && faults.length === faultsBefore) await prepareWhisper(modelPath(name, place));
  }
  if (faults.length > 0) {
    const advice = 'Run this again to go on. HTTPS_PROXY sets a proxy, and HF_ENDPOINT a mirror of Hugging Face.';
    throw new UserError([...faults, advice].join('\n'));
  }
  console.error(`The models are ready in ${modelsDirOf(place)}. Restart a speaker that is running.`);
}

/** A line that counts up on a terminal. In a log, a line for each quarter. */
function progressOf({ path, bytes }: ModelFile): (done: number) => void {
  const { isTTY } = process.stderr;
  const step = isTTY ? 1 : 25;
  let shown = 0;
  return (done) => {
    const percent = Math.floor((done * 100) / bytes / step) * step;
    if (percent <= shown) return;
    shown = percent;
    process.stderr.write(`  ${path} ${percent}%${isTTY && percent < 100 ? '\r' : '\n'}`);
  };
}
