import type { Random } from "@sweeplab/core";

const CHOICES = ["1", "2", "10", "1.0", "0.5", "0.50", "-1", "100000", "0.0001", "1e-3", "a", "B", "TRUE", "true"];
const NUMBERS = ["0", "1", "2", "3", "5", "10", "0.5", "-1", "1e5", "0.0001", "2L"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

/** A parameter file with few configurations, and with conditions, forbidding rules and dependent bounds. */
export function randomParameters(random: Random): string {
  const pick = <T>(items: readonly T[]): T => items[random.below(items.length)]!;
  const choices: string[] = [];
  const ranges: string[] = [];
  const constant = (): string => pick([pick(NUMBERS), pick(NUMBERS), `"${pick(CHOICES)}"`, "TRUE"]);

  function number(): string {
    const name = ranges.length > 0 ? pick(ranges) : `as.numeric(${pick(choices)})`;
    return pick([name, `${name} %% 2`, `-${name}^2`, `(-${name})^2`, `round(${name} / 2)`, `2 * ${name} - 1`]);
  }

  function rule(depth: number): string {
    const name = pick([...choices, ...ranges]);
    const simple = [
      () => `${name} ${pick(COMPARISONS)} ${constant()}`,
      () => `${name} ${pick(COMPARISONS)} ${pick([...choices, ...ranges])}`,
      () => `${number()} ${pick(COMPARISONS)} ${pick(NUMBERS)}`,
      () => `${name} %in% ${pick([`c(${constant()}, ${constant()})`, "1:2", `c(NA, ${constant()})`])}`,
      () => `is.na(${name})`,
    ];
    const compound = [
      () => `${rule(depth - 1)} ${pick(["&", "|"])} ${rule(depth - 1)}`,
      () => `!${rule(depth - 1)}`,
      () => `(${rule(depth - 1)})`,
      () => `xor(${rule(depth - 1)}, ${rule(depth - 1)})`,
    ];
    return pick(depth > 0 ? [...simple, ...compound] : simple)();
  }

  const lines = ["p", "q", "r"].map((name, index) => {
    const when = index > 0 && random.below(3) > 0 ? ` | ${rule(2)}` : "";
    if (random.below(2) === 0) {
      const values = new Set([pick(CHOICES), pick(CHOICES), pick(CHOICES), "x"]);
      choices.push(name);
      return `${name} "${name}=" c (${[...values].map((value) => pick([value, `"${value}"`])).join(", ")})${when}`;
    }
    const parent = pick([undefined, ...ranges]);
    const low = parent && pick([parent, `${parent} / 2`, `round(${parent} / 2)`, `${parent} %% 2`, `-${parent} * 1.5`]);
    ranges.push(name);
    return `${name} "${name}=" i (${low ? `"${low}", "${low} + 2"` : pick(["1, 3", "-1, 2", "9, 11", "2^1, 2^2"])})${when}`;
  });
  return [...lines, ...(random.below(2) === 0 ? ["[forbidden]", rule(2)] : [])].join("\n");
}
