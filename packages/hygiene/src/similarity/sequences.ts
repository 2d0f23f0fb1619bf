const SEQUENCE_LENGTH = 5;
const BASE = 0x85ebca6b | 0;
const OLDEST_WEIGHT = Number(BigInt.asIntN(32, BigInt(BASE) ** BigInt(SEQUENCE_LENGTH - 1))) | 0;

// What a character is to the tokeniser. Zero means not looked up yet.
const SEPARATOR = 1;
const IN_A_WORD = 2;
const A_TOKEN_ALONE = 3;
/** Added to a kind: lower-casing or NFC could change this character or its neighbour. */
const NEEDS_FOLDING = 4;

const WORD = /[\p{L}\p{M}\p{N}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
// Marks and Hangul vowels join the character before them. The emoji selector does not, and is common.
const JOINS = /(?!\ufe0f)[\p{M}\u1160-\u11ff\u{16d67}]/u;

const kinds = new Uint8Array(0x110000);
/** For an ASCII letter or digit, its lower case. Else zero. */
const ASCII = Uint8Array.from({ length: 128 }, (_, code) =>
  /[a-z\d]/i.test(String.fromCharCode(code)) ? code | 0x20 : 0,
);
let scratch = new Int32Array(1 << 14);

/**
 * A 32-bit hash of each five-token sequence of valid UTF-8, in order, repeats included. The result is overwritten by the
 * next call. Tokens are hashed straight from the bytes, since making a string of each costs more than all the rest.
 */
export function hashSequences(utf8: Buffer, seed: number): Int32Array {
  let tokens = hashTokens(utf8, seed, false);
  if (tokens < 0) tokens = hashTokens(Buffer.from(utf8.toString().toLowerCase().normalize("NFC")), seed, true);
  return combine(scratch, tokens);
}

/** Puts in each token's place the hash of the sequence that it starts. */
function combine(hashes: Int32Array, tokens: number): Int32Array {
  const count = Math.max(0, tokens - SEQUENCE_LENGTH + 1);
  // A rolling polynomial: each step takes one token in, and the one five places back out.
  let rolling = 0;
  for (let i = 0; i < SEQUENCE_LENGTH - 1; i++) rolling = (Math.imul(rolling, BASE) + (hashes[i] as number)) | 0;
  for (let i = 0; i < count; i++) {
    rolling = (Math.imul(rolling, BASE) + (hashes[i + SEQUENCE_LENGTH - 1] as number)) | 0;
    const hash = Math.imul(rolling ^ (rolling >>> 15), 0xc2b2ae35);
    rolling = (rolling - Math.imul(hashes[i] as number, OLDEST_WEIGHT)) | 0;
    hashes[i] = hash ^ (hash >>> 16);
  }
  return hashes.subarray(0, count);
}

/** Fills `scratch` and gives the number of tokens, or -1 if the text has to be folded first. */
function hashTokens(bytes: Buffer, seed: number, folded: boolean): number {
  const length = bytes.length;
  if (scratch.length <= length) scratch = new Int32Array(length + 1);
  // V8 checks a module's variable at each use, and adds in floating point unless told otherwise by `| 0`.
  const tokens = scratch;
  const ascii = ASCII;
  const start = seed | 0;
  let count = 0;
  let hash = start;
  let inWord = 0;
  for (let at = 0; at < length; ) {
    // This loop calls nothing that could move the arrays, and masks stand in for branches: words end unpredictably.
    for (; at < length; at = (at + 1) | 0) {
      const byte = bytes[at] as number;
      if (byte >= 0x80) break;
      const letter = ascii[byte] as number;
      const isLetter = (0 - letter) >> 31;
      tokens[count] = hash;
      count = (count + (inWord & ~isLetter)) | 0;
      hash = (step(hash, letter) & isLetter) | (start & ~isLetter);
      inWord = isLetter & 1;
    }
    if (at === length) break;
    const byte = bytes[at] as number;
    const size = Math.clz32(~byte << 24);
    let code = byte & (0x7f >> size);
    for (const end = at++ + size; at < end; at++) code = (code << 6) | ((bytes[at] as number) & 0x3f);
    let kind = kinds[code] || lookUp(code);
    if (kind > NEEDS_FOLDING) {
      if (!folded) return -1;
      kind -= NEEDS_FOLDING;
    }
    if (kind === IN_A_WORD) {
      hash = step(hash, code);
      inWord = 1;
      continue;
    }
    tokens[count] = hash;
    count += inWord;
    hash = start;
    inWord = 0;
    if (kind === A_TOKEN_ALONE) tokens[count++] = step(start, code);
  }
  tokens[count] = hash;
  return count + inWord;
}

function step(hash: number, code: number): number {
  const mixed = Math.imul(hash ^ code, 0x9e3779b1);
  return (mixed << 13) | (mixed >>> 19);
}

function lookUp(code: number): number {
  const character = String.fromCodePoint(code);
  const kind = !WORD.test(character) ? SEPARATOR : UNSPACED.test(character) ? A_TOKEN_ALONE : IN_A_WORD;
  const stable = character.toLowerCase().normalize("NFC") === character && !JOINS.test(character);
  kinds[code] = stable ? kind : kind + NEEDS_FOLDING;
  return kinds[code];
}
