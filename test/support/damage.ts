import { Random } from "@sweeplab/core";

const SCRAPS = [...'\n ,;"-.0<>{}[]():#/|*&=', "", "", "NaN", "1e999", "99999999999", "null", "a", "__proto__"];

/** Copies of `text` with a few random edits each, the same ones on every run. */
export function* damagedCopies(text: string, count: number): Generator<string> {
  const random = Random.of(text);
  for (let copy = 0; copy < count; copy++) {
    let damaged = text;
    for (let edits = 1 + random.below(3); edits > 0; edits--) {
      const at = random.below(damaged.length + 1);
      damaged = damaged.slice(0, at) + SCRAPS[random.below(SCRAPS.length)] + damaged.slice(at + random.below(4));
    }
    yield damaged;
  }
}
