import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { dashboard, PHONE } from "../support/browser.ts";
import { isFinished } from "../support/service.ts";
import { customSweep, endlessSweep, FRAGILE, fragileSolver, gridSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code"]);

async function finished(sweep) {
  expect((await service.post("sweeps", sweep)).body).not.toHaveProperty("error");
  return service.when(sweep.name, isFinished);
}

/** A tab on a sweep, which lists what it asks the service to do. */
async function openSweep(address, options) {
  const tab = await open(`#/sweeps/${address}`, options);
  const sent = [];
  tab.page.on(
    "request",
    (request) => request.method() === "GET" || sent.push(/[^/]*$/.exec(new URL(request.url()).pathname)[0]),
  );
  await tab.page.getByRole("region", { name: "Progress" }).waitFor();
  const offered = () => tab.page.locator("main .heading").first().getByRole("button").allTextContents();
  const shows = (name) => tab.page.getByRole("heading", { name, exact: true }).waitFor();
  return { ...tab, sent, offered, shows, dialog: tab.page.getByRole("dialog") };
}

/** The second click comes once the first has had its effect, as it does when the service is quick. */
async function slowDoubleClick(button, effect) {
  await button.click();
  await effect();
  for (const half of ["down", "up"]) await button.page().mouse[half]({ clickCount: 2 });
}

test("a double click pauses, resumes or cancels once, and only what can work is offered", async () => {
  await service.post("sweeps", endlessSweep("long"));
  await service.when("long", ({ done }) => done > 0);
  const { button, dialog, sent, offered, shows } = await openSweep("long/definition");
  const downloads = ["Download report", "Download CSV"];
  expect(await offered()).toEqual(["Pause", "Cancel", ...downloads]);
  await slowDoubleClick(button("Pause"), () => shows("long paused"));
  const atRest = ["Run more trials", "Confirm finalists", ...downloads];
  expect(await offered()).toEqual(["Rename", "Remove", "Resume", "Cancel", ...atRest]);
  await button("Confirm finalists").click();
  await dialog.getByText("To confirm each size's own, resume the sweep").waitFor();
  await button("Close").click();
  await button("Resume").dblclick();
  await shows("long running");
  await slowDoubleClick(button("Cancel"), () => shows("long cancelled"));
  expect(await offered()).toEqual(["Rename", "Remove", "Resume", ...atRest]);
  expect(sent).toEqual(["pause", "resume", "cancel"]);
});

test("the keyboard adds seeds and confirms, once however often Enter is pressed", async () => {
  await finished(gridSweep("grid", 2));
  const { page, button, link, dialog, sent, offered } = await openSweep("grid/definition");
  await button("Run more trials").press("Enter");
  await dialog.getByText("runs with 2 seeds").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type("2\n");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.locator(":focus").textContent()).toBe("Run more trials");
  expect(sent).toEqual([]);
  await page.keyboard.press("Enter");
  await dialog.waitFor();
  await page.keyboard.type("3\n\n");
  await page.getByText("of 24 · 100%").waitFor();
  await page.locator("pre", { hasText: /"seeds": ?3/ }).waitFor();

  await slowDoubleClick(button("Confirm finalists"), () => dialog.waitFor());
  await dialog.getByText("confirm: {by: tasks}").waitFor();
  await button("Confirm").dblclick();
  await page.getByText("of 84 · 100%").waitFor();
  await button("Rename").waitFor();
  expect(await offered()).not.toContain("Confirm finalists");
  expect(sent).toEqual(["extend", "confirm"]);
  await page.locator("pre", { hasText: /"confirm": ?{"by":\["tasks"\]}/ }).waitFor();

  await page.goto(`${service.url}/#/sweeps/grid@1`);
  await link("Show revision 3").waitFor();
  expect(await offered()).toEqual(["Download report", "Download CSV"]);
});

test("a search grows by trials, and a total past the limit is refused in the dialog, which keeps it", async () => {
  const solvers = [{ solver: "mqhoa", params: { lambda: { min: 1.1, max: 2 } } }];
  await finished({ ...gridSweep("search", 1), solvers, search: { strategy: "random", trials: 6 }, confirm: false });
  const { page, button, dialog } = await openSweep("search/definition", PHONE);
  await button("Run more trials").tap();
  await page.getByLabel("Trials in all").fill("1000000000000");
  await button("Run").tap();
  await dialog.getByRole("alert").getByText("received 1000000000000").waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await page.getByLabel("Trials in all").fill("12");
  await button("Run").tap();
  await dialog.waitFor({ state: "detached" });
  expect(await service.when("search", isFinished)).toMatchObject({ revision: 2, size: { total: 12 } });
});

test("failures are retried, and results in doubt are accepted or started over as the user chooses", async () => {
  user.write("fragile.mjs", FRAGILE);
  user.write("in/scale", "1");
  user.write("in/broken", "");
  user.write("own.yaml", customSweep([fragileSolver(user)]));
  await user.run("own.yaml");
  const { page, button, dialog, offered } = await openSweep("own/definition");
  const values = async (done) => {
    await service.when("own", (sweep) => isFinished(sweep) && sweep.done === done && sweep.failed === 0);
    return (await service.get("sweeps/own/results?sort=value")).rows.map(({ value }) => value);
  };
  const choose = async (remedy) => {
    await dialog.getByText(/scale changed/).waitFor();
    expect(await dialog.textContent()).not.toContain("--");
    await page.getByLabel(remedy).check();
    await button("Go on").dblclick();
    await dialog.waitFor({ state: "detached" });
  };
  rmSync(user.path("in/broken"));
  user.write("in/scale", "10");
  await button("Retry 1 failure").dblclick();
  await choose("Accept the stored results");
  expect(await values(2)).toEqual([2, 21]);
  expect((await offered()).join()).not.toContain("Retry");

  user.write("in/scale", "100");
  await button("Run more trials").click();
  await page.getByLabel("Seeds in all").fill("2");
  await button("Run").click();
  await choose("Start over");
  expect(await values(4)).toEqual([101, 102, 201, 202]);
});

test("a rename keeps the tab and its filters, and another tab is told the new name", async () => {
  await Promise.all(["before", "taken"].map((name) => finished(gridSweep(name, 1))));
  const [here, there] = await Promise.all([openSweep("before/trials?sort=seed"), openSweep("before/definition")]);
  const name = "a <b>?#% name";
  await here.button("Rename").click();
  await here.page.keyboard.type("taken\n");
  await here.dialog.getByText('a sweep called "taken" already').waitFor();
  await here.page.getByLabel("New name").fill(name);
  await here.button("Rename").last().dblclick();
  await here.shows(`${name} finished`);
  expect(here.page.url()).toBe(`${service.url}/#/sweeps/${encodeURIComponent(name)}/trials?sort=seed`);
  expect(here.sent).toEqual(["rename", "rename"]);

  await there.shows("“before” has been renamed");
  await there.link(name).click();
  await there.page.locator("pre", { hasText: name }).waitFor();

  await here.page.goto(`${service.url}/#/sweeps/before`);
  await here.page.reload();
  await here.shows("There is no sweep “before”");
});

test("removing asks first, and a tab on a removed sweep never acts on another of that name", async () => {
  await finished(gridSweep("old", 1));
  const [here, there] = await Promise.all([openSweep("old/definition"), openSweep("old/definition")]);
  await there.button("Remove").click();
  await here.button("Remove").press("Enter");
  await here.dialog.getByText("its 8 trials").waitFor();
  await here.page.keyboard.press("Enter");
  await here.dialog.waitFor({ state: "detached" });
  await slowDoubleClick(here.button("Remove"), () => here.dialog.waitFor());
  expect(here.sent).toEqual([]);
  await here.button("Remove for good").dblclick();
  await here.shows("Sweeps");
  expect(here.sent).toEqual(["old"]);
  expect((await service.call("GET", "sweeps/old")).status).toBe(404);

  await there.shows("“old” has been removed");
  await finished(gridSweep("old", 4));
  await there.button("Show the sweep that has this name now").click();
  await there.page.locator("pre", { hasText: /"seeds": ?4/ }).waitFor();
  expect(await there.dialog.count()).toBe(0);
});

test("an open dialog stops offering what someone else has made impossible", async () => {
  await service.post("sweeps", endlessSweep("shared"));
  await service.post("sweeps/shared/pause");
  const { page, button, dialog, sent } = await openSweep("shared/definition");
  await button("Rename").click();
  await page.keyboard.type("mine");
  await service.post("sweeps/shared/resume");
  await dialog.getByText("has been started meanwhile").waitFor();
  await page.keyboard.press("Enter");
  await service.post("sweeps/shared/cancel");
  await dialog.getByRole("status").waitFor({ state: "detached" });
  expect([sent, await page.getByLabel("New name").inputValue()]).toEqual([[], "mine"]);
});
