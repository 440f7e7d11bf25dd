import { Random } from "@sweeplab/core";
import { expect, it } from "vitest";
import { project } from "./support/product.ts";
import { customSweep } from "./support/sweeps.ts";

const CONFIGURATIONS = 12;

/** Equal but for rounding, close but distinct, and failed. */
const VALUES = [0.1 + 0.2, 0.3, 0.3 + 1e-11, 0.7, 0.1 * 7, -2, null];

it.each([1, 2, 3])(
  "the view, the report and the finalists rank alike, through ties and failures (%i)",
  async (seed) => {
    const random = Random.of("ranking", seed);
    const draw = () => VALUES[random.below(VALUES.length)];
    const table = Array.from({ length: CONFIGURATIONS }, () => Array.from({ length: seed }, () => [draw(), draw()]));
    const solver = `const table = ${JSON.stringify(table)};
    export default ({ params, instance, seed }) => table[params.x][instance][seed % 2];`;
    const params = { x: { min: 0, max: CONFIGURATIONS - 1, step: 1 } };
    const sweep = customSweep([{ name: "lookup", module: "./lookup.mjs", params }], {
      objective: seed === 2 ? { maximize: "value" } : "value",
      instances: [...table[0].keys()],
      seeds: seed === 1 ? 1 : 2,
      confirm: { finalists: 3, seeds: 1 },
    });
    const { run, query, sweeplab } = project({ "s.yaml": sweep, "lookup.mjs": solver });
    await run("s.yaml");
    const ranked = (stage) =>
      query(`SELECT params->>'x' AS x, score FROM ranking WHERE stage = '${stage}' ORDER BY rank`);
    const view = await ranked("search");
    const { ranking } = JSON.parse((await sweeplab("report", "s", "--format", "json")).stdout);
    expect(ranking.map(({ params, score }) => ({ x: params.x, score }))).toEqual(view);
    const xsOf = (rows) => rows.map(({ x }) => x).sort();
    expect(xsOf(await ranked("confirm"))).toEqual(xsOf(view.slice(0, 3)));
  },
);

it("takes 0.1 + 0.2 and 0.3 for a tie", async () => {
  const sweep = customSweep([{ name: "sum", module: "./sum.mjs", params: { x: [1, 2] } }]);
  const { run, query } = project({
    "s.yaml": sweep,
    "sum.mjs": "export default ({ params }) => (params.x === 1 ? 0.1 + 0.2 : 0.3);",
  });
  await run("s.yaml");
  expect(await query("SELECT params->>'x' AS x, score FROM ranking ORDER BY rank")).toEqual([
    { x: 1, score: 1.5 },
    { x: 2, score: 1.5 },
  ]);
});
