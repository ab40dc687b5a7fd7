export const MAX_TAGS = 2000;
/** Each byte of an ID3 or APE text can start a value, and each value costs music-metadata kilobytes. */
const MAX_TEXT_BYTES = 64 << 10;
const ID3_HEADER_BYTES = 10;
const ID3_EXTENDED = 0x40;
/** The frames that are split into values. */
const ID3_TEXT = /^(T|IPL|GR?P1|MV|PCS)/;
/** What ends one of those values. The last two are a slash and a semicolon in UTF-16's other byte order. */
const ID3_SEPARATOR = /[\0/;\u2f00\u3b00]/;
const APE_HEADER_BYTES = 8;
const FLAC_COMMENTS = 4;
/** In an Ogg page that holds FLAC: where its mark, its first block's header and that block's body begin. */
const [OGG_MARK, OGG_HEADER, OGG_BODY] = [9, 13, 17];

/** Sees each piece of one file before music-metadata does, and knows those that would make it run out of memory. */
export class TagGuard {
  #previous: Buffer = Buffer.alloc(0);
  #id3Version: number | undefined;
  #apeItemBytes = 0;

  allows(piece: Buffer): boolean {
    const previous = this.#previous;
    this.#previous = piece;
    return (
      !isMp4Fragment(piece) &&
      flacCommentCount(previous, piece) <= MAX_TAGS &&
      areWithinLimits(this.#id3Texts(piece)) &&
      this.#apeTextBytes(piece) <= MAX_TEXT_BYTES
    );
  }

  /** An item's header gives its size. Its value is read only if it is text. */
  #apeTextBytes(piece: Buffer): number {
    if (piece.length === APE_HEADER_BYTES) this.#apeItemBytes = piece.readUInt32LE();
    return piece.length === this.#apeItemBytes ? piece.length : 0;
  }

  /** An MP3's tag is read as a header and then its frames, and a WAV's in one piece. */
  #id3Texts(piece: Buffer): Buffer[] {
    const hasHeader = piece.length >= ID3_HEADER_BYTES && piece.toString('latin1', 0, 3) === 'ID3';
    if (hasHeader) this.#id3Version = piece[3];
    if (this.#id3Version === undefined || piece.length <= MAX_TAGS) return [];
    if (!hasHeader) return textsIn(piece, this.#id3Version);
    const extension = piece.readUInt8(5) & ID3_EXTENDED ? piece.readUInt32BE(ID3_HEADER_BYTES) : 0;
    return textsIn(piece.subarray(ID3_HEADER_BYTES + extension), this.#id3Version);
  }
}

/** The bodies of the text frames, up to one more than the limit. */
function textsIn(frames: Buffer, version: number): Buffer[] {
  const [nameBytes, headerBytes] = version === 2 ? [3, 6] : [4, 10];
  // Version 4 puts seven bits of a size in each byte.
  const base = version === 4 ? 128 : 256;
  const texts: Buffer[] = [];
  for (let at = 0; at + headerBytes <= frames.length && texts.length <= MAX_TAGS; ) {
    const size = frames
      .subarray(at + nameBytes, at + 2 * nameBytes)
      .reduce((sum, byte) => sum * base + (byte % base), 0);
    if (ID3_TEXT.test(frames.toString('latin1', at, at + nameBytes)))
      texts.push(frames.subarray(at + headerBytes, at + headerBytes + size));
    at += headerBytes + size;
  }
  return texts;
}

function areWithinLimits(texts: Buffer[]): boolean {
  const total = (count: (text: Buffer) => number): number => texts.reduce((sum, text) => sum + count(text), 0);
  return total(({ length }) => length) <= MAX_TEXT_BYTES && total(valueCount) <= MAX_TAGS;
}

/** The first byte names the encoding. Zeros at the end are padding. */
function valueCount(text: Buffer): number {
  const characters = [...text.toString(text[0] === 1 || text[0] === 2 ? 'utf16le' : 'latin1', 1)];
  const end = characters.findLastIndex((character) => character !== '\0');
  return 1 + characters.filter((character, at) => at <= end && ID3_SEPARATOR.test(character)).length;
}

/** music-metadata makes an object for each sample that a fragment claims to have. The tags come before the first. */
function isMp4Fragment(header: Buffer): boolean {
  return header.length === 8 && header.toString('latin1', 4) === 'moof';
}

/**
 * What a block of FLAC comments claims to hold, or 0 for other bytes. music-metadata makes room for them all at once.
 */
function flacCommentCount(header: Buffer, body: Buffer): number {
  if (header.length === 4 && header.readUIntBE(1, 3) === body.length) return countIn(header, body);
  const isInOgg = body.toString('latin1', OGG_MARK, OGG_HEADER) === 'fLaC';
  return isInOgg ? countIn(body.subarray(OGG_HEADER), body.subarray(OGG_BODY)) : 0;
}

function countIn([type = 0]: Buffer, body: Buffer): number {
  if ((type & 0x7f) !== FLAC_COMMENTS || body.length < 4) return 0;
  // The count follows the encoder's name.
  const at = 4 + body.readUInt32LE();
  return at + 4 <= body.length ? body.readUInt32LE(at) : 0;
}
