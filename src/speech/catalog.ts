import { join } from 'node:path';
import { UserError } from '../base/errors.ts';
import * as setting from '../cli/setting.ts';
import type { Language } from '../language/languages.ts';

export interface ModelFile {
  /** Relative to the models folder. */
  path: string;
  /** A whole URL, or a path on Hugging Face. */
  source: string;
  bytes: number;
  sha256: string;
}

export interface Model {
  kind: 'vad' | 'whisper' | 'voice' | 'embedding';
  /** What an engine is given: a file or a folder under the models folder. */
  path: string;
  /** The language that a voice speaks. */
  language?: Language;
  licence: string;
  files: ModelFile[];
}

type Sum = [bytes: number, sha256: string];

function filesOf(folder: string, base: string, sums: Record<string, Sum>): ModelFile[] {
  return Object.entries(sums).map(([name, [bytes, sha256]]) => ({
    path: `${folder}/${name}`,
    source: `${base}/${name}`,
    bytes,
    sha256,
  }));
}

function whisper(name: string, commit: string, config: Sum, weights: Sum): Model {
  const files = filesOf(name, `openai/${name}/resolve/${commit}`, {
    'config.json': config,
    'tokenizer.json': [2_480_466, '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566'],
    'model.safetensors': weights,
  });
  return { kind: 'whisper', path: name, licence: 'Apache-2.0', files };
}

function piper(speaker: string, config: Sum, weights: string): Model {
  const file = `en_US-${speaker}-medium.onnx`;
  const commit = '787e2bde51f316fdd6727dbe37b765f37c766413';
  const files = filesOf('piper', `rhasspy/piper-voices/resolve/${commit}/en/en_US/${speaker}/medium`, {
    [`${file}.json`]: config,
    [file]: [63_531_379, weights],
  });
  return { kind: 'voice', language: 'en', path: `piper/${file}`, licence: 'MIT', files };
}

function kokoro(speaker: string, style: string): Model {
  const files = filesOf(
    'kokoro',
    'onnx-community/Kokoro-82M-v1.0-ONNX/resolve/1939ad2a8e416c0acfeecc08a694d14ef25f2231',
    {
      [`voices/${speaker}.bin`]: [522_240, style],
      'tokenizer.json': [3497, '77a02c8e164413299b4b4c403b14f8e0e1c1b727db4d46a09d6327b861060a34'],
      'onnx/model.onnx': [325_532_232, '8fbea51ea711f2af382e88c833d9e288c6dc82ce5e98421ea61c058ce21a34cb'],
    },
  );
  return { kind: 'voice', language: 'zh', path: `kokoro/voices/${speaker}.bin`, licence: 'Apache-2.0', files };
}

export const VAD = 'silero-vad';
export const EMBEDDING = 'minilm';

/** The models that `models pull` can fetch, by name. */
export const CATALOG: ReadonlyMap<string, Model> = new Map(
  Object.entries<Model>({
    [VAD]: {
      kind: 'vad',
      path: 'silero-vad/silero_vad_16k_op15.onnx',
      licence: 'MIT',
      files: filesOf(VAD, 'https://raw.githubusercontent.com/snakers4/silero-vad/v6.2.1/src/silero_vad/data', {
        'silero_vad_16k_op15.onnx': [1_289_603, '7ed98ddbad84ccac4cd0aeb3099049280713df825c610a8ed34543318f1b2c49'],
      }),
    },
    [EMBEDDING]: {
      kind: 'embedding',
      path: EMBEDDING,
      licence: 'Apache-2.0',
      files: filesOf(EMBEDDING, 'Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9', {
        'tokenizer.json': [711_661, 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0'],
        'onnx/model_quantized.onnx': [22_972_370, 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1'],
      }),
    },
    'whisper-tiny': whisper(
      'whisper-tiny',
      '169d4a4341b33bc18d8881c4b69c2e104e1cc0af',
      [1983, 'ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98'],
      [151_061_672, '7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395'],
    ),
    'whisper-base': whisper(
      'whisper-base',
      'e37978b90ca9030d5170a5c07aadb050351a65bb',
      [1983, 'a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1'],
      [290_403_936, '07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b'],
    ),
    'whisper-small': whisper(
      'whisper-small',
      '973afd24965f72e36ca33b3055d56a652f456b4d',
      [1967, 'e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4'],
      [966_995_080, '1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b'],
    ),
    'piper-ljspeech': piper(
      'ljspeech',
      [4972, '141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860'],
      '6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22',
    ),
    'piper-kristin': piper(
      'kristin',
      [4968, '5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c'],
      '5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4',
    ),
    'piper-john': piper(
      'john',
      [4965, 'af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a'],
      '789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988',
    ),
    'piper-norman': piper(
      'norman',
      [4968, '6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d'],
      'b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71',
    ),
    'kokoro-xiaoxiao': kokoro('zf_xiaoxiao', '03adb5d5e3ddd88b047954e974e651cb0a4b524c985057e5d872e962c7be1169'),
    'kokoro-xiaoyi': kokoro('zf_xiaoyi', 'bc1555c5c486099196ac254bae5e0bb543c121952a3092f50b7d8724f1bc36b3'),
    'kokoro-yunjian': kokoro('zm_yunjian', 'de48a00bdbf3649f07162269a2b6e0513604389bfac8a2e6c75cb34b323ad6fa'),
    'kokoro-yunxi': kokoro('zm_yunxi', '7243892fb4e560d47014090ddf010f8b8b790f3c6b029ff82b2ac06aa4e27c8b'),
    'kokoro-yunxia': kokoro('zm_yunxia', '6b2b8fc15b3df19a368daebe5c581c7fabf433ee5b8a17ffd6b3d723cff8936d'),
    'kokoro-yunyang': kokoro('zm_yunyang', '261e2c89470534dbbcb8fd98b8fdc495ec94063d9bb6c8277f7be43cccba3f42'),
  }),
);

/** Reads a model's name, one of `others`, or the path of the user's own. */
export function modelChoice(kind: Model['kind'], others: string[] = []): setting.Parser<string> {
  const names = [...[...CATALOG].flatMap(([name, model]) => (model.kind === kind ? [name] : [])), ...others];
  return (text) => {
    if (text.includes('/')) return setting.path(text);
    if (names.includes(text.toLowerCase())) return text.toLowerCase();
    throw new UserError(`use one of ${names.join(', ')}, or a path with a / in it`);
  };
}

export const modelsDirSetting = setting.optional('dir', 'speech models (default: <data-dir>/models)', setting.path);

export interface ModelsPlace {
  modelsDir: string | undefined;
  dataDir: string;
}

export function modelsDirOf({ modelsDir, dataDir }: ModelsPlace): string {
  return modelsDir ?? join(dataDir, 'models');
}

/** Where the chosen model is, or would be. */
export function modelPath(choice: string, place: ModelsPlace): string {
  const model = CATALOG.get(choice);
  return model ? join(modelsDirOf(place), model.path) : choice;
}
