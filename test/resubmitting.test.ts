import { expect, test } from "vitest";
import { project } from "./support/product.ts";
import { startService, TOKEN } from "./support/service.ts";
import { customSweep } from "./support/sweeps.ts";

/** A finished sweep on a service. Its solver prints a file that the sweep file does not name. */
async function finishedOnService() {
  const user = project({ answer: "1" });
  const { url, get } = await startService(user, ["--allow-code"], {
    env: { SWEEPLAB_TOKEN: TOKEN, ANSWERS: user.folder },
  });
  const submit = (name, x) => {
    const entry = { name: "mine", command: ["sh", "-c", 'cat "$ANSWERS/answer"'], params: { x } };
    user.write("s.yaml", customSweep([entry], { name, seeds: 1 }));
    return user.start(["run", "s.yaml", "--server", url, "--replace", "--json"], { env: { SWEEPLAB_TOKEN: TOKEN } });
  };
  expect(JSON.parse((await submit("g", [1, 2])).stdout)).toMatchObject({ ran: 2 });
  return { ...user, get, submit };
}

test("a refused submission leaves the finished revision in place", async () => {
  const { submit, write, get, query } = await finishedOnService();
  expect(JSON.parse((await submit("g", [1, 2])).stdout)).toMatchObject({ ran: 0, reused: 2 });
  write("answer", "2");
  for (const [name, x] of [
    ["g", [1, 2, 3]],
    ["other", [1, 2]],
    ["g", [1, 2]],
  ]) {
    expect((await submit(name, x)).stderr).toContain("may no longer hold");
    expect(await get("sweeps")).toMatchObject([{ name: "g", revision: 1, state: "finished", done: 2, obstacles: [] }]);
  }
  expect(await query("SELECT count(*) AS n FROM results")).toEqual([{ n: 2 }]);
  write("answer", "1");
  expect(JSON.parse((await submit("g", [1, 2, 3])).stdout)).toMatchObject({ ran: 1, reused: 2 });
});
