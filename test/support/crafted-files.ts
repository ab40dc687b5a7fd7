// Audio files built byte by byte, so that their counts and sizes can lie.
export const HUGE = 0xffff_ffff;

export const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
export const repeated = (part, times) => Buffer.alloc(part.length * times, part, 'latin1');

export function big(value, width = 4) {
  const bytes = Buffer.alloc(width);
  bytes.writeUIntBE(value, 0, width);
  return bytes;
}

export const little = (value, width) => big(value, width).reverse();

export const chunk = (name, body, size = body.length) =>
  bytesOf(name, little(size), body, Buffer.alloc(body.length % 2));

export const riff = (...chunks) => chunk('RIFF', bytesOf('WAVE', ...chunks));

export function formatChunk({ coding = 1, channels = 1, rate = 16_000, bits = 16 } = {}) {
  const frame = channels * Math.ceil(bits / 8);
  const sizes = [little((rate * frame) % 2 ** 32), little(frame % 2 ** 16, 2), little(bits, 2)];
  return chunk('fmt ', bytesOf(little(coding, 2), little(channels, 2), little(rate), ...sizes));
}

/** Chunks that hold no sound, and that a reader which believed them would never get through. */
export const LYING_CHUNKS = {
  'a huge count of cue points': chunk('cue ', little(HUGE)),
  'a huge count of loops': chunk('smpl', bytesOf(Buffer.alloc(28), little(HUGE), little(0))),
  'huge 64-bit sizes': chunk('ds64', Buffer.alloc(28, 0xff)),
  'a huge count of samples': chunk('fact', little(HUGE)),
  'a huge title': chunk('LIST', bytesOf('INFO', chunk('INAM', 'ab', HUGE))),
  'thousands of lists': repeated(chunk('LIST', 'INFO'), 20_000),
  'thousands of empty chunks': repeated(chunk('junk', ''), 100_000),
};

const syncsafe = (size) => Buffer.from([21, 14, 7, 0].map((shift) => (size >> shift) & 0x7f));
export const id3 = (body, size = body.length) => bytesOf('ID3\x04\0\0', syncsafe(size), body);
export const frame = (name, body, size = body.length) => bytesOf(name, syncsafe(size), '\0\0', body);
const ape = (count, size) => bytesOf('APETAGEX', little(2000), little(size), little(count), Buffer.alloc(12));

const comments = (count, texts = []) =>
  Buffer.concat([little(0), little(count), ...texts.map((text) => bytesOf(little(text.length), text))]);
const flacBlock = (type, body, size = body.length) => bytesOf([type], big(size, 3), body);
const flac = (...blocks) => bytesOf('fLaC', flacBlock(0, Buffer.alloc(34)), ...blocks, flacBlock(0x81, ''));

const atom = (name, ...parts) => bytesOf(big(8 + bytesOf(...parts).length), name, ...parts);
const mp4 = (...atoms) => bytesOf(atom('ftyp', 'M4A ', big(0)), ...atoms);
const table = (name, ...numbers) =>
  mp4(atom('moov', atom('trak', atom('mdia', atom('minf', atom('stbl', atom(name, ...numbers.map((n) => big(n)))))))));
const fragment = atom('moof', atom('traf', atom('tfhd', big(0), big(1)), atom('trun', big(0), big(HUGE), big(0))));

const page = (flags, body) => bytesOf('OggS\0', [flags], Buffer.alloc(20), [1, body.length], body);
const ogg = (first, second) => bytesOf(page(2, first), page(0, second), page(4, ''));

const artists = (count) => Array.from({ length: count }, (_, n) => `a${n}`);
const emptyArtists = (count) => frame('TPE1', `${'\0'.repeat(count)}a`);
const apeArtists = bytesOf(little(1_000_000), little(0), 'Artist\0', Buffer.alloc(1_000_000));
/** The longest list that V8 makes room for at once: 256 MB. */
const LONGEST = 2 ** 25;

/** By file name. */
export const craftedMusic = () => ({
  ...Object.fromEntries(
    Object.entries(LYING_CHUNKS).map(([name, lie]) => [`${name}.wav`, riff(formatChunk(), lie, chunk('data', 'ab'))]),
  ),
  'a huge ID3 chunk.wav': riff(formatChunk(), chunk('id3 ', 'ID3', HUGE)),
  'silence where chunks should be.wav': chunk('RIFF', bytesOf('WAVE', Buffer.alloc(4 << 20)), HUGE),
  'a huge tag.mp3': id3('', 2 ** 28 - 1),
  'a huge frame.mp3': id3(frame('TIT2', '\0a', 2 ** 28 - 1)),
  'a huge count of APE items.mp3': bytesOf(Buffer.alloc(64), ape(HUGE, 64)),
  'a huge APE tag.mp3': bytesOf(Buffer.alloc(64), ape(1, HUGE)),
  'thousands of artists.mp3': id3(frame('TPE1', `\0${artists(10_000).join('\0')}`)),
  'a million empty artists.mp3': id3(emptyArtists(1_000_000)),
  'as many empty artists as fit.mp3': id3(emptyArtists(65_000)),
  'as many slashes as fit.mp3': id3(frame('TPE1', `\0${'/'.repeat(65_000)}`)),
  'as many empty artists as are read.mp3': id3(emptyArtists(1999)),
  'a million empty artists.wav': riff(formatChunk(), chunk('id3 ', id3(emptyArtists(1_000_000)))),
  'a million empty APE artists.mp3': bytesOf(Buffer.alloc(64), apeArtists, ape(1, apeArtists.length + 32)),
  'thousands of tags.mp3': repeated(id3(frame('TIT2', '\0a')), 50_000),
  'a huge count of comments.flac': flac(flacBlock(4, comments(HUGE))),
  'a large count of comments.flac': flac(flacBlock(4, comments(LONGEST))),
  'a huge block.flac': flac(flacBlock(4, '', 2 ** 24 - 1)),
  'thousands of artists.flac': flac(
    flacBlock(
      4,
      comments(
        50_000,
        artists(50_000).map((name) => `ARTIST=${name}`),
      ),
    ),
  ),
  'empty comments.flac': flac(flacBlock(4, bytesOf(comments(250_000), Buffer.alloc(1_000_000)))),
  'thousands of blocks.flac': flac(repeated(flacBlock(99, ''), 250_000)),
  'a huge atom.m4a': mp4(big(HUGE), 'moov'),
  'a huge count of sizes.m4a': table('stsz', 0, 0, HUGE, 0),
  'a huge count of descriptions.m4a': table('stsd', 0, HUGE, 0),
  'a huge count of samples.m4a': mp4(fragment),
  'deep atoms.m4a': mp4(repeated('\0\0\0\0moov', 100_000)),
  'a huge count of comments.ogg': ogg(bytesOf('\x01vorbis', Buffer.alloc(23)), bytesOf('\x03vorbis', comments(HUGE))),
  'a huge count of comments.opus': ogg(bytesOf('OpusHead', Buffer.alloc(11)), bytesOf('OpusTags', comments(HUGE))),
  'a large count of FLAC comments.ogg': ogg(bytesOf('\x7fFLAC\x01\0\0\0fLaC', flacBlock(4, comments(LONGEST))), ''),
});
