import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { editorOf } from "../support/editor.ts";
import { isFinished } from "../support/service.ts";
import { customSweep, endlessSweep, gridSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code"]);

function requestsTo({ page }, pattern) {
  const requests = [];
  page.on("request", (request) => pattern.test(request.url()) && requests.push(request));
  return requests;
}

const SUBMISSION = /api\/sweeps(\?.*)?$/;

test("an estimate belongs to its text, and is asked for once, given up on typing, and stopped", async () => {
  const editor = editorOf(await open("#/new", PHONE));
  const { page, button, write } = editor;
  const card = editor.card("Estimate");
  const requests = requestsTo(editor, /estimates/);
  const release = await editor.delay(/estimates/);
  await write(gridSweep("guess", 1));
  await button("Estimate").dblclick();
  await button("Stop").waitFor();
  await Promise.all([page.waitForEvent("requestfailed", (one) => one === requests[0]), write(gridSweep("guess", 2))]);
  await card.getByText("The sweep has changed").waitFor();

  await editor.box.press("Control+Enter");
  await Promise.all([page.waitForEvent("requestfailed", (one) => one === requests[1]), button("Stop").click()]);
  release();
  await button("Estimate").click();
  await card.getByText("Trials16").waitFor();
  expect(requests).toHaveLength(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await editor.append("#");
  await card.getByText("Trials16").waitFor({ state: "detached" });
});

test("the estimate of a search with spend gives its trials as a lower limit", async () => {
  const { button, card, write } = editorOf(await open("#/new"));
  const solvers = [{ name: "echo", command: ["echo", "{x}"], params: { x: { min: 0.1, max: 0.9 } } }];
  await write(customSweep(solvers, { objective: { runtime: "wall", cutoff: 10 }, search: { spend: 200 } }));
  await button("Estimate").click();
  await card("Estimate").getByText("Trialsat least").waitFor();
});

test("a double click submits once, and what is typed meanwhile stays a draft", async () => {
  const editor = editorOf(await open("#/new"));
  const { page, button, card } = editor;
  const requests = requestsTo(editor, SUBMISSION);
  const release = await editor.delay(SUBMISSION);
  await editor.write(gridSweep("once", 1));
  await Promise.all([page.waitForRequest(SUBMISSION), button("Submit").dblclick()]);
  await button("Submit").press("Enter");
  await editor.append("# later");
  release();
  await page.getByText("What you have changed since is still a draft").waitFor();
  expect(requests).toHaveLength(1);
  await service.when("once", isFinished);
  await page.reload();
  await editor.shows("# later");

  await button("Submit").click();
  await page.waitForURL("**/#/sweeps/once");
  await page.goBack();
  await editor.isReady("once");
  expect(await card("Drafts").getByRole("listitem").count()).toBe(0);
});

test("replacing a running sweep warns first, even if it was resumed after the question", async () => {
  await service.post("sweeps", endlessSweep("busy"));
  const { page, button, write } = editorOf(await open("#/new"));
  await write(gridSweep("busy", 1));
  await button("Submit").dblclick();
  await page.getByText("cancels that run").waitFor();
  await button("Keep it running").click();

  await service.post("sweeps/busy/pause");
  await button("Submit").click();
  await button("Replace it").waitFor();
  await service.post("sweeps/busy/resume");
  await button("Replace it").dblclick();
  await page.getByText("cancels that run").waitFor();
  expect(await service.get("sweeps/busy")).toMatchObject({ revision: 1, state: "running" });

  await button("Cancel it and replace it").dblclick();
  await page.getByRole("heading", { name: "busy finished" }).waitFor();
  expect(await service.get("sweeps/busy")).toMatchObject({ revision: 2, done: 8 });
  await page.goto(`${service.url}/#/sweeps/busy%401`);
  await page.getByRole("heading", { name: "busy cancelled" }).waitFor();
  expect(await button("Resume").count()).toBe(0);
});

test.each([
  ["Start over", "fresh", [101, 102]],
  ["Accept the stored results", "reuse", [2, 102]],
])("results in doubt offer %s, on top of replacing", async (choice, name, values) => {
  // The solver reads a file that its sweep does not name.
  const code = `import { readFileSync } from "node:fs";
    export default ({ seed }) => seed + Number(readFileSync(${JSON.stringify(user.path(`${name}.txt`))}, "utf8"));`;
  const sweep = (seeds) => customSweep([{ name, module: `./${name}.mjs` }], { name, seeds });
  user.write(`${name}.mjs`, code);
  user.write(`${name}.txt`, "1");
  user.write(`${name}.yaml`, sweep(1));
  await user.run(`${name}.yaml`);
  user.write(`${name}.txt`, "100");

  const { page, button, write } = editorOf(await open(`#/new?from=${name}`));
  await write(sweep(2));
  await button("Submit").click();
  await page.getByText(`Your changes become the next revision of ${name}.`).waitFor();
  await button("Submit the next revision").click();
  await page.getByText("may no longer hold").waitFor();
  expect(await page.getByRole("dialog").textContent()).not.toContain("--");
  await page.getByLabel(choice).check();
  await button("Go on").click();
  await page.waitForURL(`**/#/sweeps/${name}`);
  await service.when(name, isFinished);
  expect((await service.get(`sweeps/${name}/results?sort=value`)).rows.map(({ value }) => value)).toEqual(values);
});
