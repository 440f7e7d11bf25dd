import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";

test("entries that share a module are planned and probed once, and keep their own names and parameters", async () => {
  const solvers = [1, 2, 3].map((x) => ({ name: `e${x}`, module: "m.mjs", params: { x } }));
  const user = project({ "s.yaml": { problem: "custom", seeds: 1, solvers } });
  user.write(
    "m.mjs",
    `import { appendFileSync } from "node:fs";
    appendFileSync(${JSON.stringify(user.path("loads.log"))}, process.argv[1] + "\\n");
    export default ({ params }) => params.x;`,
  );
  await user.run("s.yaml", "--cores", 1);
  expect(readFileSync(user.path("loads.log"), "utf8").match(/module-inspector/g)).toHaveLength(1);
  expect(await user.query("SELECT solver, value FROM results ORDER BY solver")).toEqual(
    [1, 2, 3].map((x) => ({ solver: `e${x}`, value: x })),
  );
  const { stderr } = await user.sweeplab("run", "s.yaml", "--json");
  expect(stderr.match(/probing/g)).toHaveLength(1);
});
