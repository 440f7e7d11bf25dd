import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { customSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code"]);

user.write(
  "net.mjs",
  `import { writeFileSync } from "node:fs";
  export default async ({ params: { x }, seed, folder, report }) => {
    for (let step = 1; step <= 9; step++) await report(x * step + (seed % 2) / 1000);
    writeFileSync(folder + "/model.txt", x + " " + seed);
    return x * 9 + (seed % 2) / 1000;
  };`,
);
const net = { name: "net", module: "./net.mjs", params: { x: { min: 0.1, max: 0.9 } }, steps: 9, keep: ["model.txt"] };
const settings = { objective: { maximize: "score" }, search: { trials: 8 }, confirm: { finalists: 2, seeds: 2 } };
user.write("tuned.yaml", customSweep([net], { name: "tuned", ...settings }));
await user.run("tuned.yaml");

const rowsBy = async (query) => (await service.get(`sweeps/tuned/results?${query}`)).rows;
const firstIdOn = async (page) => Number(await page.locator(".trials tbody a").first().textContent());

test("the Overview gives the best model, and says what confirming adds", async () => {
  const [best] = await rowsBy("sort=value&order=desc");
  const { page, button, downloaded } = await open("#/sweeps/tuned", PHONE);
  expect(await downloaded(() => button("Download model.txt").click())).toBe(`${best.params.x} ${best.seed}`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByText("Includes 4 trials to confirm the finalists").waitFor();
  await button("Run more trials").click();
  await page.getByRole("dialog").getByText("full trials' worth of work, without confirmation").waitFor();
});

test("the table opens on the search, and the first sort by value puts the best first", async () => {
  const [first] = await rowsBy("stage=search&sort=trial");
  const { page, link } = await open("#/sweeps/tuned/trials");
  expect(await firstIdOn(page)).toBe(first.trial);
  for (const order of ["desc", "asc"]) {
    await link("value").click();
    const [top] = await rowsBy(`sort=value&order=${order}`);
    await page.locator(`[aria-sort=${order}ending]`).waitFor();
    await expect.poll(() => firstIdOn(page), { timeout: 60_000 }).toBe(top.trial);
  }
  await link("value").click();
  await page.waitForURL("**/trials");
});

test("a pruned trial shows what it last reported, and no filter on a budget that the sweep lacks", async () => {
  const [{ params, seed, steps, value, lastReported }] = await rowsBy("status=pruned&sort=trial");
  const expected = params.x * steps + (seed % 2) / 1000;
  expect({ value, lastReported }).toEqual({ value: null, lastReported: { step: steps, value: expected } });
  const { page } = await open(`#/sweeps/tuned/trials?where={"status":"pruned","budget":{"absent":true}}`);
  const cell = page.getByRole("cell", { name: /^at step/ }).first();
  const [step, shown] = (await cell.textContent()).match(/[\d.]+/g).map(Number);
  expect([step, shown]).toEqual([steps, expect.closeTo(expected, 4)]);
  expect(await page.locator(".chip button").allTextContents()).toEqual(["status: pruned"]);
});

test("the time since a finished sweep's last change ages", async () => {
  const { page } = await open();
  await page.clock.install();
  await page.goto(`${service.url}/#/sweeps/tuned/definition`);
  await page.getByText("Sweep file").waitFor();
  await page.clock.fastForward("02:00:00");
  await page.getByText("updated 2 hours ago").waitFor();
});

test("links to trials outlast a rename, and say when the trial is gone", async () => {
  const [a, b] = (await rowsBy("sort=trial")).map(({ trial }) => trial);
  await service.post("sweeps/tuned/rename", { name: "final" });
  const { page, link } = await open(`#/trials/${a}?sweep=tuned&stage=search&solver=net`);
  await page.getByRole("heading", { name: new RegExp(`^Trial ${a} `) }).waitFor();
  expect(await link("All trials").getAttribute("href")).toBe("#/sweeps/final/trials");
  await page.goto(`${service.url}/#/compare?sweep=tuned&trials=${a},${b}`);
  await page.waitForURL(/compare\?sweep=final/);
  await page.getByRole("rowheader", { name: "x", exact: true }).waitFor();
  await page.goto(`${service.url}/#/trials/999999?sweep=tuned`);
  await page.getByRole("heading", { name: "There is no trial 999999" }).waitFor();
});

test("the sample query for failures leaves out pruned trials", async () => {
  expect(await rowsBy("status=pruned")).not.toEqual([]);
  const { page, button } = await open("#/sql");
  await button("Failures by error").click();
  await page.getByText("The query gave no rows").waitFor();
});
