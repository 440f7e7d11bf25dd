import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { isFinished } from "../support/service.ts";
import { gridSweep } from "../support/sweeps.ts";
import { ODD_NAME, TRIAL_SWEEPS } from "../support/trial-sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code"]);

async function submit(name, text, code = TRIAL_SWEEPS["net.mjs"]) {
  const form = new FormData();
  form.append("sweep", new Blob([typeof text === "string" ? text : JSON.stringify(text)]), `${name}.yaml`);
  form.append("file", new Blob([code]), "net.mjs");
  expect((await service.post("sweeps", form)).body).not.toHaveProperty("error");
}

async function run(name, ...rest) {
  await submit(name, ...rest);
  await service.when(name, isFinished);
}

const custom = (entry, changes = {}) => ({
  problem: "custom",
  objective: { minimize: "loss" },
  seeds: 1,
  solvers: [{ name: "net", module: "net.mjs", ...entry }],
  ...changes,
});

for (const name of ["grid", "twin"]) await run(name, TRIAL_SWEEPS[`${name}.yaml`]);

const idsWhere = async (condition, order = "trial", sweep = "grid") =>
  (
    await service.post("query", {
      sql: `SELECT trial FROM results WHERE sweep = '${sweep}' AND ${condition} ORDER BY ${order}`,
    })
  ).body.map(({ trial }) => trial);

const tableOf = (page) => page.getByRole("table", { name: "Trials" });
const idsOn = async (page) => (await tableOf(page).locator("tbody a").allTextContents()).map(Number);
const headingsOn = (page) => tableOf(page).locator("thead a").allTextContents();
const shows = (page, ids) => expect.poll(() => idsOn(page), { timeout: 60_000 }).toEqual(ids);
const counts = (page, text) =>
  page.locator(".trial-count[aria-busy=false]", { hasText: new RegExp(`^${text}$`) }).waitFor();
const tick = (page, name) => page.getByRole("checkbox", { name, exact: true }).press("Space");
const factsOf = (page, group) =>
  page
    .getByRole("region", { name: group })
    .locator("dl")
    .evaluate((list) =>
      Object.fromEntries([...list.children].map((fact) => [...fact.children].map((part) => part.textContent))),
    );

test("quickly typed filters and a sort outlast Back and a reload, and the download has just those rows", async () => {
  const { page, link, button, downloaded } = await open("#/sweeps/grid/trials");
  await counts(page, "54 trials");
  await button("Filter by rate").press("Enter");
  await page.keyboard.type("15e-2");
  await page.keyboard.press("Enter");
  await button("Filter by momentum").press("Enter");
  await tick(page, "0.9");
  await tick(page, "no value");
  await link("value").press("Enter");
  await page.locator("[aria-sort=ascending] a:focus").waitFor();
  await page.keyboard.press("Enter");
  const wanted = await idsWhere(
    "params->>'rate' >= 0.15 AND params->>'momentum' IS NOT 0.5",
    "value DESC NULLS LAST, trial",
  );
  await shows(page, wanted);

  await link(String(wanted[0])).click();
  await page.getByRole("heading", { name: `Trial ${wanted[0]} ok` }).waitFor();
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await counts(page, "24 of 54 trials");
    await shows(page, wanted);
  }
  const csv = await downloaded(() => button("Download these trials").click());
  expect(csv.match(/^\d+(?=,grid)/gm).map(Number)).toEqual(wanted);
  await button("momentum: 0.9 or no value").waitFor();
  await link("Remove the filter on rate").click();
  await counts(page, "36 of 54 trials");
});

test("a solver's own gap, seed and status are shown, sorted and filtered as its own", async () => {
  const { page, link, button } = await open("#/sweeps/grid/trials?sort=metrics.gap");
  await counts(page, "54 trials");
  await button(`Filter by params.${ODD_NAME}`).click();
  await tick(page, '"null"');
  await counts(page, "18 of 54 trials");
  const first = tableOf(page).locator("tbody tr").first();
  const cells = await first.locator("td").allTextContents();
  const row = Object.fromEntries((await headingsOn(page)).map((heading, index) => [heading, cells[index]]));
  expect(row).toMatchObject({ gap: "12.5", seed: "1", "metrics.seed": "-1", status: "ok", "params.status": "mine" });
  await link(row.trial).click();
  expect(await factsOf(page, "Result")).toMatchObject({ gap: "12.5", seed: "-1", [ODD_NAME]: "1234567.891" });
  expect(await factsOf(page, "Setting")).toMatchObject({ seed: "1" });
});

test("a trial that two sweeps share is shown as the sweep that it was opened from has it", async () => {
  const [trial] = await idsWhere("status = 'ok'");
  for (const [sweep, solver, other] of [
    ["grid", "net", "twin"],
    ["twin", "other", "grid"],
  ]) {
    const { page, link } = await open(`#/sweeps/${sweep}/trials?sort=trial`);
    await link(String(trial)).click();
    await page.getByText(`${solver} on default with seed 1, in ${sweep} · also in ${other}`).waitFor();
    expect(await link(sweep).getAttribute("href")).toBe(`#/sweeps/${sweep}`);
  }
});

test("a selection outlasts paging and Back, and its comparison marks what differs", async () => {
  const [a] = await idsWhere("params->>'rate' = 0.1 AND params->>'optimizer' = 'adam' AND seed = 1", "params");
  const [b] = await idsWhere("params->>'rate' = 0.3 AND params->>'momentum' = 0.5 AND seed = 1", "params");
  const { page, link } = await open("#/sweeps/grid/trials?sort=value", PHONE);
  await tick(page, `Select trial ${a}`);
  await link("Next").click();
  await tick(page, `Select trial ${b}`);
  await page.goBack();
  await page.reload();
  await link("Compare").click();
  const cells = (name) => page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });
  expect(await cells("value").locator("mark").textContent()).toBe("31.5");
  expect(await cells("rate").locator("td").allTextContents()).toEqual(["0.1", "0.3"]);
  expect(await cells("gap").locator("mark").count()).toBe(0);
  const curves = page.getByRole("figure", { name: "Learning curve" });
  await curves.getByRole("link", { name: `Trial ${a}: 13 at step 1` }).waitFor();
  await curves.getByRole("link", { name: `Trial ${b}: 31.5 at step 3` }).waitFor();
  await tick(page, "Only differences");
  await cells("gap").waitFor({ state: "detached" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.goBack();
  await page.getByText("2 trials selected").waitFor();
});

test("a wrong address says why, and its filter can be removed", async () => {
  const { page, link } = await open(`#/sweeps/grid/trials?where={"params.rat":1}`);
  await page.getByRole("alert").getByText("params.rate").waitFor();
  await link("Remove the filter on params.rat").click();
  await counts(page, "54 trials");
  await page.goto(`${service.url}/#/sweeps/grid/trials?where={oops`);
  await page.getByRole("alert").getByText("cannot be read").waitFor();
  await link("Remove all filters").click();
  await counts(page, "54 trials");
  await page.goto(`${service.url}/#/sweeps/grid/trials?status=failed&offset=500`);
  await link("Last").click();
  expect(await idsWhere("status = 'failed'")).toHaveLength(6);
  await expect.poll(async () => (await idsOn(page)).length).toBe(6);
});

test("of very many columns, a few are shown and any can be chosen", async () => {
  const code =
    "export default () => ({ loss: 1, ...Object.fromEntries(Array.from({ length: 200 }, (_, n) => ['m' + n, n])) })";
  await run("wide", custom({ params: { x: [1, 2] } }), code);
  const { page, button } = await open("#/sweeps/wide/trials");
  await tableOf(page).waitFor();
  expect((await headingsOn(page)).length).toBeLessThan(20);
  await page.getByRole("button", { name: /^Columns/ }).press("Enter");
  await button("Hide these").click();
  await page.getByRole("searchbox").pressSequentially("m199");
  await tick(page, "m199");
  await page.reload();
  await tableOf(page).getByRole("cell", { name: "199" }).first().waitFor();
  expect(await headingsOn(page)).toEqual(["trial", "m199"]);
});

await service.post("sweeps", gridSweep("sized"));
const sized = await service.when("sized", isFinished);

test("each kind of mark shows just its trials, under a filter that can be removed", async () => {
  const { done } = sized;
  const { page, link } = await open("#/sweeps/sized/figures");
  const marks = page.locator('figure a[href*="/trials?"]');
  await marks.first().waitFor({ state: "attached" });
  const addresses = await marks.evaluateAll((all) => all.map((mark) => mark.getAttribute("href")));
  const kindOf = (address) => {
    const { where = "{}", label: _, ...rest } = Object.fromEntries(new URLSearchParams(address.split("?")[1]));
    return Object.keys({ ...JSON.parse(where), ...rest }).sort();
  };
  const kinds = new Map(addresses.map((address) => [kindOf(address).join(), address]));
  expect(kinds.size).toBeGreaterThan(2);
  for (const address of kinds.values()) {
    const { rows, total } = await service.get(
      `sweeps/sized/results?limit=25&${address.split("?")[1].replace(/label=[^&]*/, "")}`,
    );
    expect(total).toBeGreaterThan(0);
    await page.goto(`${service.url}/${address}`);
    await counts(page, `${total} of ${done} trials`);
    await shows(
      page,
      rows.map(({ trial }) => trial),
    );
    const filters = kindOf(address).filter((key) => key !== "sort");
    expect(await page.getByRole("link", { name: /^Remove the filter on/ }).count()).toBe(filters.length);
    await link("Remove all filters").click();
    await counts(page, `${done} trials`);
  }
});

test("built-in solvers' trials have a schedule, a gap in percent, and their best so far overlaid", async () => {
  const { page, link } = await open("#/sweeps/sized/trials");
  await tableOf(page).waitFor();
  const [a, b] = await idsOn(page);
  await link(String(a)).click();
  await page.getByRole("img", { name: `The schedule of trial ${a}` }).waitFor();
  expect((await factsOf(page, "Result")).gap).toMatch(/^\d+\.\d\d%$/);
  await link("Trials of this configuration").click();
  const siblings = await idsWhere(`params = (SELECT params FROM results WHERE trial = ${a})`, "trial", "sized");
  await counts(page, `${siblings.length} of ${sized.done} trials`);
  await page.goto(`${service.url}/#/compare?sweep=sized&trials=${a},${b},999999`);
  await page
    .getByRole("figure", { name: "Best so far" })
    .getByRole("link", { name: `Trial ${b}`, exact: true })
    .waitFor({ state: "attached" });
  await page.getByText("Not among the results of sized: trial 999999").waitFor();
});

/** Takes each step once its file exists. */
const GATED = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ report, folder }) => {
  for (const step of [1, 2, 3]) {
    while (!existsSync(${JSON.stringify(user.path("gate"))} + step)) await setTimeout(20);
    console.log("epoch " + step);
    await report({ loss: 10 - step, accuracy: step / 10 });
  }
  writeFileSync(folder + "/model.txt", "trained");
  return { loss: 7 };
};`;

test("a running trial is reached from its sweep, and its page follows it until it is stored", async () => {
  user.write("gate1", "");
  await submit("live", custom({ steps: 3, keep: ["model.txt"] }), GATED);
  const table = await open("#/sweeps/live/trials");
  await table.page.getByText("No trial has finished yet").waitFor();
  const { page, button, downloaded } = await open("#/sweeps/live/trials");
  await page.getByRole("table", { name: "Running now" }).getByRole("link").click();
  await page.getByText("The last is 9, at step 1.").waitFor();
  await page.getByRole("combobox", { name: "Metric of the curve" }).selectOption("accuracy");
  user.write("gate2", "");
  await page.getByText("The last is 0.2, at step 2.").waitFor();
  const log = await page.locator("pre.log", { hasText: "epoch 2" }).elementHandle();

  user.write("gate3", "");
  await page.getByRole("heading", { name: /^Trial \d+ ok/ }).waitFor();
  await page.getByText("The last is 0.3, at step 3.").waitFor();
  expect(await log.evaluate((pre) => [pre.isConnected, pre.textContent])).toEqual([
    true,
    "epoch 1\nepoch 2\nepoch 3\n",
  ]);
  expect(await downloaded(() => button("Download model.txt").click())).toBe("trained");
  await counts(table.page, "1 trial");
});
