import { expect, test } from "vitest";
import { parse } from "yaml";
import { dashboard, PHONE } from "../support/browser.ts";
import { isFinished } from "../support/service.ts";
import { cloud } from "../support/sweeps.ts";

/** Only the rate matters much. Eight layers always fail. With a gate, it runs only six trials until that file exists. */
const NET = `
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
let started = 0;
export default async ({ params: { rate, layers, optimizer, gate, epochs = 0 }, instance, report }) => {
  if (gate) started++;
  while (gate && started > 6 && !existsSync(gate)) await setTimeout(20);
  if (layers === 8) throw new Error("out of memory");
  const loss = (Number(instance) || 1) * (1 + (Math.log10(rate) + 3) ** 2 + layers / 100 + (optimizer === "sgd") / 10);
  for (let epoch = 1; epoch <= epochs; epoch++) await report({ loss: loss + (epochs - epoch) / epoch });
  return { loss, size: 10 - layers };
};`;

const SPACE = {
  rate: { min: 0.00001, max: 0.1, log: true },
  layers: { min: 1, max: 8, type: "integer" },
  optimizer: ["adam", "sgd", "no"],
  momentum: { min: 0.5, max: 0.99, when: "optimizer == 'sgd'" },
};

const { user, service, open } = await dashboard(["--allow-code"]);

async function submit(name, changes = {}, { params, ...entry } = {}) {
  const solvers = [{ name: "net", module: "./net.mjs", params: { ...SPACE, ...params }, ...entry }];
  const search = { strategy: "random", trials: 80 };
  const sweep = { name, problem: "custom", objective: { minimize: "loss" }, seeds: 1, solvers, search, ...changes };
  const form = new FormData();
  form.append("sweep", new Blob([JSON.stringify(sweep)]), "s.yaml");
  form.append("file", new Blob([NET]), "net.mjs");
  expect((await service.post("sweeps", form)).body).not.toHaveProperty("error");
}

async function run(name, ...rest) {
  await submit(name, ...rest);
  await service.when(name, isFinished);
}

const rowsOf = async (sql) => (await service.post("query", { sql })).body;

/** The ids of the search's trials that meet a condition. */
const trialsWhere = async (sweep, condition) =>
  (
    await rowsOf(
      `SELECT trial FROM results WHERE sweep = '${sweep}' AND stage = 'search' AND (${condition}) ORDER BY 1`,
    )
  ).map(({ trial }) => trial);

/** The rows that the table of trials has at an address. */
async function trialsAt(address) {
  const [, sweep, query] = /#\/sweeps\/(.*)\/trials\??(.*)/.exec(address);
  const { rows } = await service.get(`sweeps/${sweep}/results?${query.replace(/label=[^&]*/, "")}&limit=1000`);
  return rows.sort((a, b) => a.trial - b.trial);
}

const idsAt = async (link) => (await trialsAt(await link.getAttribute("href"))).map(({ trial }) => trial);

const figureOf = (page, title) => page.getByRole("figure", { name: title });
const countOn = (page) => figureOf(page, "parallel coordinates").getByRole("status");

/** Where a value's label lies along its axis. */
async function placeOf(page, axis, label) {
  const strip = page.locator(`[data-axis="${axis}"] .overlay`);
  await strip.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await strip.boundingBox();
  const tick = await figureOf(page, "parallel coordinates")
    .locator("text")
    .getByText(label, { exact: true })
    .boundingBox();
  return height > width
    ? { x: x + width / 2, y: tick.y + tick.height / 2 }
    : { x: tick.x + tick.width / 2, y: y + height / 2 };
}

await run("planted", {}, { params: { hidden: [[64, 64]] } });

test("the best parameters are copied exactly, also where the browser has no clipboard API", async () => {
  const { page, button } = await open("#/sweeps/planted", { permissions: ["clipboard-read", "clipboard-write"] });
  const [best] = await rowsOf("SELECT params, value FROM results WHERE sweep = 'planted' AND value ORDER BY 2 LIMIT 1");
  await page.getByRole("link", { name: String(Number(best.value.toPrecision(5))), exact: true }).waitFor();
  // Over plain HTTP, only localhost is a secure context.
  await page.evaluate(() => {
    globalThis.realClipboard = navigator.clipboard;
    Object.defineProperty(navigator, "clipboard", { value: undefined });
    Object.defineProperty(window, "isSecureContext", { value: false });
  });
  const copied = async () => {
    await button("Copy").dblclick();
    await page.getByText("Copied").waitFor();
    return page.evaluate(() => realClipboard.readText());
  };
  const yaml = await copied();
  expect(parse(yaml).params).toEqual({ ...JSON.parse(best.params), hidden: [[64, 64]] });
  await button("JSON").press("Enter");
  const json = await copied();
  expect(JSON.parse(json)).toEqual(JSON.parse(best.params));
  expect(await figureOf(page, "importance").getByRole("link").first().textContent()).toMatch(/^rate: 9\d/);
});

test("a dragged brush leads to just its trials, and outlasts Back and a reload", async () => {
  const { page, link, button } = await open("#/sweeps/planted");
  const [from, to] = [await placeOf(page, "rate", "0.0001"), await placeOf(page, "rate", "0.01")];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x + 60, to.y, { steps: 5 });
  await page.mouse.up();
  await page.waitForURL(/net\.rate=/);
  const [min, max] = new URLSearchParams(page.url().split("?")[1]).get("net.rate").split("..").map(Number);
  expect([Math.log10(min), Math.log10(max)]).toEqual([expect.closeTo(-4, 1), expect.closeTo(-2, 1)]);
  const inside = await trialsWhere("planted", `params->>'rate' BETWEEN ${min} AND ${max}`);
  const count = `${inside.length} of 80 configurations`;
  expect(await countOn(page).textContent()).toBe(count);
  expect(await page.locator(".lines a").count()).toBe(inside.length);
  expect(await idsAt(link("Show their trials"))).toEqual(inside);

  await link("Show their trials").click();
  await page.getByText(new RegExp(`^${inside.length} of \\d+ trials$`)).waitFor();
  await button(`rate: ${min} to ${max}`).waitFor();
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    expect(await countOn(page).textContent()).toBe(count);
  }
});

test("the keyboard brushes choices, inactive parameters, results and failures", async () => {
  const { page, link, button } = await open("#/sweeps/planted?net.rate=nonsense&net.gone=1..2");
  const selects = async (condition) => {
    const trials = await trialsWhere("planted", condition);
    expect(trials.length).toBeGreaterThan(0);
    await countOn(page).getByText(`${trials.length} of 80`).waitFor();
    expect(await idsAt(link("Show their trials"))).toEqual(trials);
    await button("Clear").press("Enter");
  };
  const tick = (name) => page.getByRole("checkbox", { name }).press("Space");
  await button("optimizer").press("Enter");
  await tick("adam");
  await tick("no");
  await selects("params->>'optimizer' <> 'sgd'");
  await button("momentum").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.type("8e-1");
  await tick("inactive");
  await selects("coalesce(params->>'momentum', 1) >= 0.8");
  await button("loss").press("Enter");
  await page.getByRole("textbox", { name: "to" }).pressSequentially("1.5");
  await selects("value <= 1.5");
  await button("outcome").press("Enter");
  await tick("failed");
  await selects("params->>'layers' = 8");
});

test("a finger brushes on a phone, where nothing is wider than the screen", async () => {
  const { page } = await open("#/sweeps/planted", { ...PHONE, colorScheme: "dark" });
  const { x, y } = await placeOf(page, "optimizer", "sgd");
  const touch = await page.context().newCDPSession(page);
  const steps = { touchStart: [{ x: x - 20, y }], touchMove: [{ x: x + 20, y }], touchEnd: [] };
  for (const [type, touchPoints] of Object.entries(steps))
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  const { length } = await trialsWhere("planted", "params->>'optimizer' = 'sgd'");
  await countOn(page).getByText(`${length} of 80`).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the marks of every figure lead to trials, by the keyboard and by a click that just misses", async () => {
  const { page } = await open("#/sweeps/planted/figures");
  await countOn(page).waitFor();
  for (const figure of await page.getByRole("figure").all()) {
    await figure.locator(".marks").press("ArrowRight");
    expect(await idsAt(figure.locator("a:focus")), await figure.getAttribute("aria-label")).not.toEqual([]);
  }
  const cells = await figureOf(page, /rate × /)
    .first()
    .getByRole("link")
    .all();
  const inCells = await Promise.all(cells.map(idsAt));
  expect(inCells.flat().sort((a, b) => a - b)).toEqual(await trialsWhere("planted", "true"));

  const slices = figureOf(page, "each parameter");
  await slices.locator(".marks").press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  const dot = await slices.locator("a:focus").boundingBox();
  await page.keyboard.press("Enter");
  await page.getByRole("table", { name: "Trials" }).waitFor();
  const [second] = await rowsOf(
    "SELECT trial FROM results WHERE sweep = 'planted' AND stage = 'search' ORDER BY params->>'rate' LIMIT 1 OFFSET 1",
  );
  expect(await trialsAt(page.url())).toMatchObject([second]);
  await page.goBack();
  await page.locator(".marks a:focus").waitFor();
  await page.mouse.click(dot.x + dot.width / 2, dot.y - 1.5);
  await page.getByRole("table", { name: "Trials" }).waitFor();
});

test("a running search shows from its first trials, and new results leave the reader's place, focus and brush", async () => {
  await submit(
    "live",
    { search: { strategy: "tpe", trials: 40, parallel: 1 } },
    { params: { gate: user.path("gate") } },
  );
  await service.when("live", ({ done }) => done === 6);
  const { page } = await open("#/sweeps/live?net.layers=..7");
  await page.getByText("Too early to tell").waitFor();
  await countOn(page).getByText("of 6 configurations").waitFor();
  const slices = figureOf(page, "each parameter");
  await slices.locator(".marks").press("ArrowRight");
  const place = async () => [
    await slices.locator("a:focus").getAttribute("href"),
    Math.round((await slices.boundingBox()).y / 4),
  ];
  const before = await place();

  user.write("gate", "");
  await page.getByText("Best loss", { exact: true }).waitFor();
  const { length } = await trialsWhere("live", "params->>'layers' <= 7");
  expect(await countOn(page).textContent()).toMatch(new RegExp(`^${length} of \\d\\d configurations`));
  expect(await place()).toEqual(before);
});

test("several objectives are all named, and each point of the front can be copied", async () => {
  await run("front", { objective: [{ minimize: "loss" }, { minimize: "size" }] });
  const { page, link } = await open("#/sweeps/front?net~size=..4");
  await page.getByText(/^loss, size · /).waitFor();
  const front = await rowsOf(
    "SELECT params FROM front WHERE sweep = 'front' AND stage = 'search' ORDER BY objectives->>'loss'",
  );
  await page.getByText(`${front.length} configurations`, { exact: true }).waitFor();
  await page.getByLabel("Point of the front").selectOption({ index: front.length - 1 });
  expect(parse(await page.locator("pre").textContent()).params).toEqual(JSON.parse(front.at(-1).params));
  expect(await idsAt(link("Show their trials"))).toEqual(await trialsWhere("front", "params->>'layers' IN (6, 7)"));
  expect(await figureOf(page, "importance (size)").getByRole("link").first().textContent()).toMatch(/^layers/);
});

test("a stopped trial's curve is marked, and leads to that trial", async () => {
  await run("stopped", { search: { trials: 6, parallel: 1 } }, { steps: 9, params: { epochs: 9 } });
  const { page } = await open("#/sweeps/stopped?net~outcome=pruned");
  const pruned = await trialsWhere("stopped", "status = 'pruned'");
  await countOn(page).getByText(`${pruned.length} of`).waitFor();
  await figureOf(page, "learning curves")
    .getByRole("link", { name: `Trial ${pruned[0]}, pruned` })
    .last()
    .press("Enter");
  await page.getByRole("heading", { name: `Trial ${pruned[0]}` }).waitFor();
});

test("the best selected of the pruned are those that were doing best, not the earliest", async () => {
  const params = { epochs: 9, layers: 1, optimizer: "adam", momentum: 0.9 };
  await run("hopeful", { search: { trials: 8, parallel: 1 }, confirm: false }, { steps: 9, params });
  const { page } = await open("#/sweeps/hopeful?net~outcome=pruned");
  const rates = (
    await rowsOf(
      "SELECT params->>'rate' AS rate FROM results WHERE sweep = 'hopeful' AND status = 'pruned' ORDER BY trial",
    )
  ).map(({ rate }) => rate);
  const best = rates.toSorted((a, b) => Math.abs(Math.log10(a) + 3) - Math.abs(Math.log10(b) + 3)).slice(0, 5);
  expect(best).not.toEqual(rates.slice(0, 5));
  await countOn(page).getByText(`${rates.length} of`).waitFor();
  const table = page.getByRole("table", { name: "The best selected configurations" });
  expect((await table.locator("tbody tr > :nth-child(3)").allTextContents()).map(Number)).toEqual(best);
  expect(await table.getByRole("link").first().textContent()).toMatch(/^Rank \d+$/);
});

test("a race on many instances says what it has spent, and a brush on its means leads to whole configurations", async () => {
  const search = { strategy: "race", spend: 700 };
  await run("raced", { objective: { runtime: "loss", cutoff: 8 }, instances: [1, 1.2, 1.4, 1.6], search });
  const { page, link } = await open("#/sweeps/raced?net~loss=..2");
  // The search ends when one more trial could take it past its spend.
  const spent = Number.parseFloat(await page.getByText(/^[\d.]+ of 700$/).textContent());
  expect(spent).toBeGreaterThan(700 - 8);
  expect(spent).toBeLessThanOrEqual(700);
  const trials = await trialsAt(await link("Show their trials").getAttribute("href"));
  const chosen = [...new Set(trials.map(({ configuration }) => configuration))];
  expect(await countOn(page).textContent()).toMatch(`${chosen.length} of`);
  expect(trials.map(({ trial }) => trial)).toEqual(
    await trialsWhere("raced", `configuration IN ('${chosen.join("', '")}')`),
  );
});

test("a large search shows its best from a sample first, and then all of it", async () => {
  await run("large", { search: { strategy: "random", trials: 5000, parallel: 1000 } });
  const [{ params }] = await rowsOf(
    "SELECT params FROM results WHERE sweep = 'large' AND value ORDER BY value LIMIT 1",
  );
  const { page } = await open("#/sweeps/large");
  await page.getByText("an even sample of the rest…").waitFor();
  expect(parse(await page.locator("pre").textContent()).params).toEqual(JSON.parse(params));
  await countOn(page).getByText("5,000 configurations").waitFor();
});

test("a grid over sizes starts with each size's answer unasked, and a row or a cell holds one budget", async () => {
  const solvers = [{ solver: "mqhoa", params: { lambda: [1.1, 2], population: [4, 8] } }];
  await service.post("sweeps", {
    name: "sizes",
    seeds: 2,
    budget: { evaluations: [50, 200] },
    instances: [cloud()],
    solvers,
  });
  await service.when("sizes", isFinished);
  const { page, link } = await open("#/sweeps/sizes");
  const heldBy = async (locator) => {
    const rows = await trialsAt(await locator.getAttribute("href"));
    return [...new Set(rows.map(({ budget, tasks }) => `${budget.evaluations} ${tasks}`))].sort();
  };
  const maps = page.getByRole("figure").first();
  expect(await maps.getAttribute("aria-label")).toBe("mqhoa: lambda × population, by tasks and budget");
  const perSize = await page.getByRole("table").first().getByRole("link").all();
  expect(await Promise.all(perSize.map(heldBy))).toEqual([["50 20"], ["50 40"], ["200 20"], ["200 40"]]);
  await page.getByRole("columnheader", { name: "Mean gap (search)" }).waitFor();
  const toCopy = page.getByRole("region", { name: "Best parameters" });
  for (const [index, row] of perSize.entries()) {
    await toCopy.getByLabel("Best on").selectOption({ index });
    await expect.poll(() => heldBy(toCopy.getByRole("link"))).toEqual(await heldBy(row));
    const [{ params }] = await trialsAt(await row.getAttribute("href"));
    expect(parse(await toCopy.locator("pre").textContent()).params).toEqual(params);
  }
  const labels = await figureOf(page, "Convergence by evaluations")
    .locator("text", { hasText: /^mqhoa/ })
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const gaps = labels.slice(1).flatMap(({ top, left }, at) => (top === labels[at].top ? left - labels[at].right : []));
  // A marker reaches 15 pixels to the left of its label.
  expect([gaps.length > 0, gaps.filter((gap) => gap < 18)]).toEqual([true, []]);
  expect(await heldBy(maps.getByRole("link").last())).toEqual(["200 40"]);
  const leader = page
    .getByRole("table", { name: /^All configurations/ })
    .getByRole("link")
    .first();
  expect(await heldBy(leader)).toEqual(["200 20", "200 40"]);
  await link("Statistics").click();
  await page.getByRole("heading", { name: "With 50 evaluations" }).waitFor();
  expect(await heldBy(leader)).toEqual(["50 20", "50 40"]);
});
