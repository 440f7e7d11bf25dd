import { hashData } from "./identity.ts";

const TWO_TO_32 = 4294967296;

/** The finaliser of MurmurHash3, which spreads one changed bit over the whole word. */
function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/**
 * A seeded random stream (sfc32, by Chris Doty-Humphrey), the same on every host.
 * Stored results depend on it: changing any output means raising every problem's version.
 */
export class Random {
  // A typed array keeps the words unboxed, which plain fields would not on every build of V8.
  private readonly state = new Int32Array(4);

  /** The stream of one trial: `hash` is its instance's. */
  constructor(hash: string, seed: number) {
    for (let word = 0; word < 4; word++) {
      const digits = Number.parseInt(hash.slice(8 * word, 8 * word + 8), 16);
      this.state[word] = scramble(digits ^ scramble(seed + Math.imul(word + 1, 0x9e3779b9)));
    }
    for (let round = 0; round < 12; round++) this.int32();
  }

  /** A stream named by any JSON data, such as `Random.of("cloud", tasks, seed)`. */
  static of(...name: unknown[]): Random {
    return new Random(hashData(name), 0);
  }

  /** 32 random bits, as a signed integer. */
  int32(): number {
    const state = this.state;
    const b = state[1]!;
    const c = state[2]!;
    const counter = state[3]!;
    const output = (((state[0]! + b) | 0) + counter) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + output;
    state[3] = counter + 1;
    return output;
  }

  /** The next `count` outputs of `int32`, several times faster because the state stays in registers. */
  fill(words: Int32Array, count: number = words.length): void {
    const state = this.state;
    let a = state[0]!;
    let b = state[1]!;
    let c = state[2]!;
    let counter = state[3]!;
    for (let index = 0; index < count; index++) {
      const output = (((a + b) | 0) + counter) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + output) | 0;
      counter = (counter + 1) | 0;
      words[index] = output;
    }
    state[0] = a;
    state[1] = b;
    state[2] = c;
    state[3] = counter;
  }

  /** Uniform in [0, 1), in steps of 2^-32. */
  float(): number {
    return (this.int32() >>> 0) / TWO_TO_32;
  }

  /** Uniform in [min, max). */
  between(min: number, max: number): number {
    return min + (max - min) * this.float();
  }

  /** A uniform integer in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.float() * bound);
  }

  /** A standard normal draw (Box–Muller). */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.float())) * Math.cos(2 * Math.PI * this.float());
  }

  /** Shuffles in place, and returns `items`. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const held = items[last];
      items[last] = items[other];
      items[other] = held;
    }
    return items;
  }
}
