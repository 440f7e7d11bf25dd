import { expect, test } from "vitest";
import { stringify } from "yaml";
import { dashboard } from "../support/browser.ts";
import { editorOf } from "../support/editor.ts";
import { isFinished } from "../support/service.ts";
import { gridSweep } from "../support/sweeps.ts";

const { service, open } = await dashboard();

async function store(name, seeds = 1) {
  await service.post("sweeps?replace=true", stringify(gridSweep(name, seeds)));
  await service.when(name, isFinished);
}
await store("stored");

const titles = ({ card }) => card("Drafts").locator("li :is(a, strong)").allTextContents();

test("a draft and the edits to a stored sweep both outlast reload, Back, an example and a new sign-in", async () => {
  const editor = editorOf(await open("#/new"));
  const { page, link, button, write, append, shows } = editor;
  await write("name: unsent\n");
  await page.goto(`${service.url}/#/sweeps/stored/definition`);
  await link("Open in the editor").click();
  await shows("name: stored");
  expect(await titles(editor)).toEqual(["unsent"]);
  await append("# edited");
  await page.reload();
  await shows("# edited");

  await page.getByLabel("Examples").selectOption("mqhoa-lambda");
  await editor.isReady("mqhoa-lambda");
  await page.goBack();
  await shows("# edited");
  await page.goBack();
  await link("Open in the editor").click();
  await shows("# edited");

  await append(" twice");
  await button("Sign out").click();
  await page.getByLabel("Token").fill(service.token);
  await button("Sign in").click();
  await shows("# edited twice");
  await link("New sweep").click();
  await shows("name: unsent");
  expect(await titles(editor)).toEqual(["stored", "unsent"]);
});

test("a second tab finds the draft, and what each tab then writes is kept", async () => {
  const first = editorOf(await open("#/new"));
  await first.write("name: first\n");
  const second = editorOf({ page: await first.page.context().newPage() });
  await second.page.goto(`${service.url}/#/new`);
  await second.shows("name: first");
  await second.write("name: second\n");
  await first.page.getByText("Another tab has changed this draft").waitFor();

  for (const { page } of [first, second]) await page.reload();
  await Promise.all([first.shows("name: first"), second.shows("name: second")]);
  expect(await titles(first)).toEqual(["second", "first"]);
});

test("a draft is discarded alone, and that can be undone", async () => {
  const editor = editorOf(await open("#/new"));
  const { page, button, box, shows } = editor;
  await editor.write("name: other\n");
  await page.goto(`${service.url}/#/new?from=stored`);
  await shows("name: stored");
  await editor.append("# edited");
  await button("Discard").dblclick();
  await button("Undo").click();
  await shows("# edited");

  await button("Discard").click();
  await button("Undo").waitFor();
  await page.reload();
  await editor.isReady("stored");
  expect(await box.textContent()).not.toContain("# edited");
  expect(await titles(editor)).toEqual(["other"]);
});

test("the editor says when the stored sweep changes or goes under a draft", async () => {
  await store("moving");
  const { page, link, append, shows, isReady } = editorOf(await open("#/new?from=moving"));
  const changed = page.getByText("has changed since you opened it");
  await append("# edited");
  await isReady("moving");
  expect(await changed.count()).toBe(0);

  await store("moving", 2);
  await changed.waitFor();
  await link("Open the stored sweep").click();
  await shows("seeds: 2");
  await isReady("moving");
  expect(await changed.count()).toBe(0);
  await page.goBack();
  await Promise.all([shows("# edited"), changed.waitFor()]);

  await expect.poll(async () => (await service.call("DELETE", "sweeps/moving")).status).toBe(200);
  await page.reload();
  await Promise.all([shows("# edited"), page.getByText("has been removed or renamed").waitFor()]);
});

test("a draft that the browser has no room for says so", async () => {
  const { page, write, append } = editorOf(await open("#/new"));
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 16; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await write("name: homeless\n");
  const warning = page.getByText("could not keep the draft's text");
  await warning.waitFor();
  await page.evaluate(() => localStorage.removeItem(`filler ${1 << 22}`));
  await append("#");
  await warning.waitFor({ state: "detached" });
});
