// The layers of the source, which `npm run lint` enforces. Type imports count too.
const { readdirSync } = require('node:fs');

/**
 * Each folder's parts, from the top down. A part imports only from the lines below its own. "." stands for the files
 * that lie in the folder itself.
 */
const LAYERS = {
  '': [['scripts'], ['platform', 'device'], ['src']],
  platform: [
    ['main.ts'],
    ['commands'],
    ['platform.ts'],
    ['compose.ts'],
    ['storage.ts'],
    // The console imports only the types of the API's answers.
    ['console'],
    ['entries'],
    ['conversation'],
    ['services'],
    ['gateway', 'providers'],
    ['registry'],
    ['cluster'],
    ['http', 'db'],
    ['base'],
  ],
  'platform/entries': [
    ['rest', 'proxy', 'groups', 'web', 'xiaozhi'],
    ['mcp', 'oauth'],
  ],
  'platform/conversation': [['.'], ['home', 'tools'], ['understanding']],
  'platform/services': [
    ['.'],
    foldersIn('platform/services', ['music', 'groups', 'common']),
    ['music', 'groups'],
    ['common'],
  ],
  'platform/gateway': [['.'], ['sign-in'], ['instances'], ['pipes'], ['sources'], ['naming', 'connections'], ['core']],
  'platform/providers': [['chat', 'speech', 'playback', 'embedding', 'board-audio'], ['openai'], ['.']],
  'platform/registry': [
    ['devices'],
    ['agents'],
    ['instances'],
    ['store'],
    ['accounts', 'activity', 'models', 'routines'],
    ['limits'],
  ],
  'platform/cluster': [['node'], ['.']],
  'platform/db': [['postgres'], ['.'], ['migrations']],
  device: [
    ['main.ts'],
    ['commands'],
    ['device.ts'],
    ['control', 'doctor'],
    ['voice', 'pairing', 'pipe'],
    ['executor'],
    ['audio', 'link'],
    ['state'],
    ['settings'],
  ],
  'device/voice': [['controls'], ['.'], ['turn'], ['echo', 'wake'], ['vad'], ['capture']],
  src: [
    ['speaker', 'listening'],
    ['speech', 'playback', 'alarms'],
    ['mcp'],
    ['linx'],
    ['audio', 'language', 'cli'],
    ['base'],
  ],
  'src/mcp': [['client', 'server'], ['wire']],
};

/** The folders in `folder`, but for those in `except`. With this a new built-in service needs no line here. */
function foldersIn(folder, except) {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory() && !except.includes(entry.name)).map(({ name }) => name);
}

function rulesFor(folder, lines) {
  const start = folder && `${folder}/`;
  const pattern = (part) => (part === '.' ? `^${start}[^/]+$` : `^${start}${part.replace('.', '\\.')}(/|$)`);
  for (const entry of folder ? readdirSync(folder, { withFileTypes: true }) : []) {
    const isPlaced = lines.flat().some((part) => part === entry.name || (part === '.' && entry.isFile()));
    if (!isPlaced) throw new Error(`Give ${start}${entry.name} a place in .dependency-cruiser.cjs.`);
  }
  return lines.flatMap((line, index) =>
    line.flatMap((part) => {
      const notBelow = lines.slice(0, index + 1).flatMap((others) => others.filter((other) => other !== part));
      const rule = { name: 'imports-point-down', severity: 'error', from: { path: pattern(part) } };
      return notBelow.length > 0 ? [{ ...rule, to: { path: notBelow.map(pattern) } }] : [];
    }),
  );
}

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).flatMap(([folder, lines]) => rulesFor(folder, lines)),
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'the-device-stays-small',
      severity: 'error',
      from: { path: '^(device|src)/' },
      to: { path: '(^|/)(better-sqlite3|kysely|fastify)(/|$)' },
    },
  ],
  // This parser reads no JSX, so biome.json has the same two rules for the console.
  options: { parser: 'swc', doNotFollow: { path: 'node_modules' }, exclude: '\\.tsx$' },
};
