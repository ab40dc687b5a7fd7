import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { missingSettings, prepareCard } from '../../scripts/package/card.ts';
import { withInstallCommand } from '../../scripts/package/user-data.ts';
import { readEnvFile } from '../../src/cli/env-file.ts';
import { DECODER_FILE, ENCODER_FILE, WEIGHTS_FILE } from '../../src/speech/whisper/layout.ts';
import { writeFile } from '../support/audio.ts';
import { ROOT, run } from '../support/binaries.ts';
import { needs, tempDir } from '../support/system.ts';

const OURS = ['sh', '/boot/firmware/linxbox/install.sh', 'enable'];
const USER = "#cloud-config\nusers:\n- name: ann # hers\n  passwd: '$y$j9T$abc'\n";

test.for([
  ['', []],
  ['#cloud-config\n\n# runcmd:\n#  - ls\n', []],
  [USER.trimEnd(), []],
  [`${USER}runcmd:\n  - [rfkill, unblock, wifi]\n  - ls\nenable_ssh: yes\n`, [['rfkill', 'unblock', 'wifi'], 'ls']],
  [`${USER}runcmd:\n# first\n- ls\n`.replaceAll('\n', '\r\n'), ['ls']],
  [`${USER}runcmd: [ls]\n`, ['ls']],
  [`${USER}runcmd: []\n`, []],
  [`${USER}runcmd:\nhostname: pi\n`, []],
])('user-data %j gains our command, once, and keeps the rest', ([given, commands]) => {
  const changed = withInstallCommand(given);
  expect([parse(changed), withInstallCommand(changed)]).toEqual([
    { ...parse(given), runcmd: [OURS, ...commands] },
    changed,
  ]);
  expect(changed).toMatch(/^#cloud-config/);
});

const WIFI = 'network:\n  wifis:\n    wlan0:\n      access-points: {home: {password: x}}\n';

test.for([
  [USER, WIFI, []],
  [`\ufeff${USER}`.replaceAll('\n', '\r\n'), `\ufeff${WIFI}`.replaceAll('\n', '\r\n'), []],
  [USER, '# network:\n#   wifis:\n', ['only Ethernet', 'Imager 2']],
  ['#cloud-config\n#users:\n#- name: pi\n', WIFI, ['No user', 'Imager 2']],
])('a card with %j and %j lacks %j', ([userData, network, missing]) => {
  const boot = tempDir();
  writeFileSync(join(boot, 'user-data'), userData);
  writeFileSync(join(boot, 'network-config'), network);
  expect(missingSettings(boot)).toEqual(missing.map((words) => expect.stringContaining(words)));
});

test('a card gets a package that dpkg reads, and keeps its own files and settings', {
  timeout: 120_000,
}, async (context) => {
  needs(context, 'dpkg-deb');
  const [boot, out, root] = [tempDir(), tempDir(), tempDir()];
  const card = (...args) =>
    run('linx-package', ['card', boot, '--without-models', '--out', out, ...args], { cwd: ROOT });
  expect((await card()).stderr).toContain("is not a Pi's boot partition");
  for (const name of ['config.txt', 'cmdline.txt', 'kernel8.img', 'meta-data', 'network-config'])
    writeFileSync(join(boot, name), name);
  writeFileSync(join(boot, 'user-data'), '#cloud-config\na: [');
  expect([(await card()).stderr, readdirSync(boot).length]).toEqual([expect.stringContaining('not valid YAML'), 6]);

  writeFileSync(join(boot, 'user-data'), `\ufeff${USER}`);
  writeFileSync(join(boot, 'linx.env'), '\ufefflinx_language = en\r\nLINX_WAKE_PHRASE=小爱同学');
  expect(await card('--language', 'ZH', '--url', 'http://192.0.2.1:8790/mcp')).toMatchObject({ code: 0 });
  expect(readEnvFile(join(boot, 'linx.env')).map(({ value }) => value)).toEqual([
    'zh',
    '小爱同学',
    'http://192.0.2.1:8790/mcp',
  ]);
  expect(readFileSync(join(boot, 'user-data'), 'utf8').startsWith(USER)).toBe(true);

  const deb = join(boot, 'linxbox', readdirSync(out)[0]);
  expect(execFileSync('dpkg-deb', ['-f', deb, 'Architecture'], { encoding: 'utf8' })).toBe('arm64\n');
  execFileSync('dpkg-deb', ['-x', deb, root]);
  const binaries = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.node'));
  expect(binaries.sort()).toEqual([
    expect.stringContaining('linux_arm64/koffi.node'),
    expect.stringContaining('linux/arm64/onnxruntime_binding.node'),
  ]);
  const help = execFileSync(process.execPath, [join(root, 'usr/lib/linx-device/dist/linx-device.js'), '--help'], {
    encoding: 'utf8',
  });
  expect(help).toContain('doctor');
});

function cardAndPackage() {
  const [home, deb] = [tempDir(), 'linx-device_1_arm64.deb'];
  for (const name of ['config.txt', 'cmdline.txt', 'kernel8.img', 'meta-data']) writeFile(home, `boot/${name}`, '');
  writeFile(home, deb, 'package');
  return { home, deb };
}

test("a card gets what the device loads of its models, and not Whisper's weights", () => {
  const [{ home, deb }, modelsDir] = [cardAndPackage(), tempDir()];
  const whisper = ['tokenizer.json', ENCODER_FILE, DECODER_FILE].map((name) => `whisper-tiny/${name}`);
  const loaded = ['silero-vad/silero_vad_16k_op15.onnx', ...whisper];
  for (const name of [...loaded, `whisper-tiny/${WEIGHTS_FILE}`]) writeFile(modelsDir, name, '');
  prepareCard({ boot: join(home, 'boot'), deb: join(home, deb), modelsDir });
  const copied = readdirSync(join(home, 'boot/linxbox/models'), { recursive: true });
  expect(copied.filter((name) => name.includes('/')).sort()).toEqual(loaded.sort());
});

test('paths are taken from where the user ran npm', async () => {
  const { home, deb } = cardAndPackage();
  const args = ['card', 'boot', '--without-models', '--deb', deb];
  expect(await run('linx-package', args, { cwd: ROOT, env: { INIT_CWD: home } })).toMatchObject({ code: 0 });
  expect(readFileSync(join(home, 'boot/linxbox', deb), 'utf8')).toBe('package');
});
