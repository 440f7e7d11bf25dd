import { type Figure, rounded } from "../../figure.ts";

/** What one job costs on a usual input, and on one ten times larger. */
export interface Growth {
  name: string;
  usual: number;
  large: number;
}

/** Ten times the input, with room for sorting and for outgrowing a cache. Quadratic work would give 100. */
const MAX_GROWTH = 25;
const CASES_SHOWN = 4;

export const each = <Item>(count: number, item: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => item(index));

/** The steepest growth and the highest cost. A usual cost below `floor` is mostly noise, and counts as `floor`. */
export function worstOf(topic: string, cases: readonly Growth[], unit: string, floor = 0): Figure[] {
  const ratioOf = ({ usual, large }: Growth): number => large / Math.max(usual, floor);
  const worstBy = (key: (one: Growth) => number): Pick<Figure, "samples" | "detail"> => {
    const worst = cases.toSorted((a, b) => key(b) - key(a));
    const lines = worst
      .slice(0, process.env.ALL_CASES ? undefined : CASES_SHOWN)
      .map((one) => `${one.name}: ${rounded(one.usual)} to ${rounded(one.large)} ${unit} (${rounded(ratioOf(one))}×)`);
    return { samples: [key(worst[0]!)], detail: lines.join("\n         ") };
  };
  return [
    { name: `${topic}, steepest of ${cases.length}`, unit: "×", target: { atMost: MAX_GROWTH }, ...worstBy(ratioOf) },
    { name: `${topic}, costliest`, unit, ...worstBy(({ large }) => large) },
  ];
}
