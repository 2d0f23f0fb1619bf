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
let scratch = new Int32Array(1 << 14);
const NOT_FOLDED = -1;

/**
 * Hashes tokens straight from the bytes, since making a string of each costs more than all the rest. Words end
 * unpredictably, so no branch asks where: each character multiplies the hash by a factor, which is odd in a word and zero
 * outside, and every hash is stored, but the count moves past it only when its word has ended.
 */
export class TokenHasher {
  private readonly asciiFactors: Int32Array;
  /** How many tokens have ended. The hash of the one under way, or zero, is stored after them. */
  private ended = 0;

  constructor(private readonly seed: number) {
    this.asciiFactors = Int32Array.from({ length: 128 }, (_, code) =>
      /[a-z\d]/i.test(String.fromCharCode(code)) ? factorOf(code | 0x20, seed) : 0,
    );
  }

  /** An odd 32-bit hash of each token of valid UTF-8. The next call, of any hasher, overwrites the result. */
  hash(utf8: Buffer, folded = false): Int32Array {
    const { length } = utf8;
    if (scratch.length <= length) scratch = new Int32Array(length + 1);
    const bytes = new DataView(utf8.buffer, utf8.byteOffset, length);
    scratch[0] = this.ended = 0;
    for (let at = 0; at < length; ) {
      at = this.takeSingly(utf8, this.takeAsciiByFours(bytes, at, length - 3, scratch), scratch, folded);
      if (at === NOT_FOLDED) return this.hash(Buffer.from(utf8.toString().toLowerCase().normalize("NFC")), true);
    }
    return scratch.subarray(0, this.ended + endsWord(scratch[this.ended] as number, 0));
  }

  // V8 adds in floating point, or checks for overflow, unless told otherwise by `| 0`.
  private takeAsciiByFours(bytes: DataView, from: number, until: number, tokens: Int32Array): number {
    const { asciiFactors } = this;
    let ended = this.ended | 0;
    let hash = tokens[ended] as number;
    let at = from | 0;
    for (const end = until | 0; at < end; at = (at + 4) | 0) {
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
    this.ended = ended;
    return at;
  }

  /** Goes to the end of the next run of characters that are not ASCII. */
  private takeSingly(utf8: Buffer, from: number, tokens: Int32Array, folded: boolean): number {
    const { seed } = this;
    let ended = this.ended | 0;
    let hash = tokens[ended] as number;
    let at = from | 0;
    for (let size = 0; at < utf8.length; ) {
      let code = utf8[at] as number;
      if (code < 0x80 && size > 0) break;
      size = Math.clz32(~code << 24);
      code &= 0x7f >> size;
      for (const end = at++ + size; at < end; at++) code = (code << 6) | ((utf8[at] as number) & 0x3f);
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
