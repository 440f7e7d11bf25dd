import { expect, test } from "vitest";
import { project } from "./support/product.ts";

const BY_POSITION = "export default ({ params }) => Object.values(params)[0];";
const SWEEP = `
problem: custom
seeds: 1
confirm: { seeds: 1 }
solvers:
  - { name: s, module: ./s.mjs, params: { width: [1, 2], depth: [30] } }`;

test("a solver gets its parameters in their written order, also when confirming, probing and verifying", async () => {
  const user = project({ "s.mjs": BY_POSITION, "sweep.yaml": SWEEP });
  await user.run("sweep.yaml");
  expect(await user.query("SELECT stage, value FROM results ORDER BY 1, 2")).toEqual(
    ["confirm", "search"].flatMap((stage) => [1, 2].map((value) => ({ stage, value }))),
  );
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 0 });
  expect(JSON.parse((await user.sweeplab("verify", "sweep", "--json")).stdout)).toMatchObject({ verdict: "agrees" });
});
