import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { TOKEN } from "../support/service.ts";
import { gridSweep, TRAINER, trainingSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code", "--gpus", "3,5"]);

test("a worker shows its GPUs and its running trial, which leads to that trial's page", async () => {
  const { page } = await open("#/workers", PHONE);
  const badges = () => page.getByText(/^GPU \d( in use)?$/).allTextContents();
  await expect.poll(badges, { timeout: 60_000 }).toEqual(["GPU 3", "GPU 5"]);

  user.write("trainer.mjs", TRAINER);
  user.write("s.yaml", trainingSweep({ x: 0.5, gate: user.path("gate") }, { gpus: 1 }));
  const run = user.start(["run", "s.yaml", "--server", service.url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  const [, gpu] = /GPU (\d)/.exec(await page.getByText("step 2/4 · GPU").textContent());
  expect(await badges()).toEqual(["3", "5"].map((id) => `GPU ${id}${id === gpu ? " in use" : ""}`));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  const [{ trial }] = (await service.get("sweeps/training")).running;
  await page.getByRole("link", { name: /x=0\.5/ }).press("Enter");
  await page.waitForURL((url) => url.hash.startsWith(`#/trials/${trial}?sweep=training`));
  user.write("gate", "");
  await run;
  await page.goto(`${service.url}/#/workers`);
  await expect.poll(badges, { timeout: 60_000 }).toEqual(["GPU 3", "GPU 5"]);
});

test("a host that a command waits for is listed, and named on its sweep's page", async () => {
  // It stands for a host that never answers, and ends with the run.
  user.write("bin/ssh", "#!/bin/sh\nexec cat >/dev/null\n");
  chmodSync(user.path("bin/ssh"), 0o755);
  user.write("far.yaml", gridSweep("far"));
  const env = { PATH: `${user.path("bin")}:${process.env.PATH}` };
  const run = user.start(["run", "far.yaml", "--cores", 0, "--ssh", "slow.invalid"], { env });
  const { page, link } = await open("#/workers");
  const row = page.getByRole("table", { name: "Awaited workers" }).getByRole("row", { name: "slow.invalid" });
  await row.waitFor();
  const [{ reason }] = (await service.get("workers")).pendingWorkers;
  expect(await row.textContent()).toContain(reason);
  await link("far").click();
  await page.getByRole("heading", { name: "far waiting" }).waitFor();
  await page.getByText(`Waiting for slow.invalid: ${reason}`).waitFor();
  expect(await page.getByRole("button", { name: /Pause|Cancel|Remove/ }).count()).toBe(0);
  run.kill("SIGINT");
  await run;
});
