// What a character is to the tokeniser.
const IN_A_WORD = 1;
const A_TOKEN_ALONE = 2;
const SEPARATOR = 4;
/** Lower-casing or NFC could change this character by what is next to it, or change its neighbour. */
const NEEDS_CONTEXT = 8;
const LOWER_CASE_SHIFT = 4;

const WORD = /[\p{L}\p{M}\p{N}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// Marks and Hangul vowels join the character before them, and a sigma's lower case depends on its place in the word.
// The emoji selector joins nothing, and is common.
const DEPENDS_ON_NEIGHBOURS = /(?!\ufe0f)[\p{M}\u1160-\u11ff\u{16d67}\u{16d68}Σ]/u;

/** For each character, its kind and its lower case. Zero means not looked up yet. */
const characters = new Int32Array(0x110000);
const NOT_FOLDED = -1;

/**
 * Hashes tokens straight from the bytes, since making a string of each costs more than all the rest. Words end
 * unpredictably, so no branch asks where: each character multiplies the hash by a factor, which is odd in a word and zero
 * outside, and every hash is stored, but the count moves past it only when its word has ended.
 */
export class TokenHasher {
  private readonly asciiFactors: Int32Array;
  private tokens = new Int32Array(1 << 14);
  /** How many tokens have ended. The hash of the one under way, or zero, is stored after them. */
  private ended = 0;

  constructor(private readonly seed: number) {
    this.asciiFactors = Int32Array.from({ length: 128 }, (_, code) =>
      /[a-z\d]/i.test(String.fromCharCode(code)) ? factorOf(code | 0x20, seed) : 0,
    );
  }

  /** An odd 32-bit hash of each token of valid UTF-8. The next call overwrites the result. */
  hash(utf8: Buffer): Int32Array {
    if (!this.takeText(utf8, false)) this.takeText(Buffer.from(utf8.toString().toLowerCase().normalize("NFC")), true);
    return this.tokens.subarray(0, this.ended + endsWord(this.tokens[this.ended] as number, 0));
  }

  /** False if the text has to be folded as a whole first. */
  private takeText(utf8: Buffer, folded: boolean): boolean {
    const { length } = utf8;
    if (this.tokens.length <= length) this.tokens = new Int32Array(length + 1);
    this.tokens[0] = this.ended = 0;
    const bytes = new DataView(utf8.buffer, utf8.byteOffset, length);
    let at = 0;
    while (at < length && at !== NOT_FOLDED) at = this.takeNonAscii(utf8, this.takeAscii(bytes, at, length), folded);
    return at !== NOT_FOLDED;
  }

  // V8 checks each array once a turn, so a turn takes four bytes. `| 0` spares it a check for overflow.
  private takeAscii(bytes: DataView, from: number, length: number): number {
    const { asciiFactors, tokens } = this;
    let ended = this.ended | 0;
    let hash = tokens[ended] as number;
    let at = from | 0;
    for (const end = (length - 3) | 0; at < end; at = (at + 4) | 0) {
      const four = bytes.getInt32(at, true);
      if ((four & 0x80808080) !== 0) break;
      let factor = asciiFactors[four & 0x7f] as number;
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = hash = step(hash, factor);
      factor = asciiFactors[(four >>> 8) & 0x7f] as number;
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = hash = step(hash, factor);
      factor = asciiFactors[(four >>> 16) & 0x7f] as number;
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = hash = step(hash, factor);
      factor = asciiFactors[four >>> 24] as number;
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = hash = step(hash, factor);
    }
    for (; at < length && bytes.getInt8(at) >= 0; at = (at + 1) | 0) {
      const factor = asciiFactors[bytes.getInt8(at)] as number;
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = hash = step(hash, factor);
    }
    this.ended = ended;
    return at;
  }

  private takeNonAscii(utf8: Buffer, from: number, folded: boolean): number {
    const { seed, tokens } = this;
    let ended = this.ended | 0;
    let hash = tokens[ended] as number;
    let at = from | 0;
    while (at < utf8.length && (utf8[at] as number) >= 0x80) {
      const lead = utf8[at++] as number;
      let code = ((lead & 0x1f) << 6) | ((utf8[at++] as number) & 0x3f);
      if (lead >= 0xe0) code = ((code << 6) | ((utf8[at++] as number) & 0x3f)) & 0xffff;
      if (lead >= 0xf0) code = (code << 6) | ((utf8[at++] as number) & 0x3f);
      const character = characters[code] || lookUp(code);
      if ((character & NEEDS_CONTEXT) !== 0 && !folded) return NOT_FOLDED;
      const own = factorOf(character >> LOWER_CASE_SHIFT, seed);
      const factor = own & -(character & IN_A_WORD);
      ended = (ended + endsWord(hash, factor)) | 0;
      tokens[ended] = own;
      ended = (ended + ((character & A_TOKEN_ALONE) >> 1)) | 0;
      tokens[ended] = hash = step(hash, factor);
    }
    this.ended = ended;
    return at;
  }
}

function step(hash: number, factor: number): number {
  return Math.imul((hash << 13) | (hash >>> 19) | 1, factor);
}

/** 1 or 0. */
function endsWord(hash: number, factor: number): number {
  return hash & ~factor & 1;
}

/** Odd, and another for each character. */
function factorOf(code: number, seed: number): number {
  const mixed = Math.imul(code ^ seed, 0x9e3779b1) & 0x7fffffff;
  return (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) << 1) | 1;
}

function lookUp(code: number): number {
  const character = String.fromCodePoint(code);
  const lower = character.toLowerCase();
  const kind = !WORD.test(lower) ? SEPARATOR : UNSPACED.test(lower) ? A_TOKEN_ALONE : IN_A_WORD;
  const isSimple =
    [...lower].length === 1 && lower.normalize("NFC") === lower && !DEPENDS_ON_NEIGHBOURS.test(character);
  characters[code] = isSimple
    ? ((lower.codePointAt(0) as number) << LOWER_CASE_SHIFT) | kind
    : (code << LOWER_CASE_SHIFT) | NEEDS_CONTEXT | kind;
  return characters[code];
}
