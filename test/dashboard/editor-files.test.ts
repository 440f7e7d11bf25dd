import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { dashboard } from "../support/browser.ts";
import { editorOf, oneTask, overFiles } from "../support/editor.ts";
import { isFinished } from "../support/service.ts";
import { SLEEPER, sleepingSweep } from "../support/sweeps.ts";

const { user, service, open } = await dashboard(["--allow-code"]);

/** Submits what the editor holds, and gives the values of its trials. */
async function valuesOf({ page, button }, name) {
  await button("Submit").click();
  await page.waitForURL(`**/#/sweeps/${name}`);
  await service.when(name, isFinished);
  return (await service.get(`sweeps/${name}/results?sort=value`)).rows.map(({ value }) => value);
}

async function drop({ page, box }, path) {
  const { x, y } = await box.boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [user.path(path)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
}

test("a stored sweep opens ready to run, without its instance files or its solver's on disk", async () => {
  user.write("gone/data/a.json", oneTask(1));
  user.write("gone/data/b.json", oneTask(2));
  user.write("gone/sweeps/files.yaml", overFiles("files", "../data/*.json"));
  user.write("gone/sleeper.mjs", 'export { default } from "./lib/inner.mjs";');
  user.write("gone/lib/inner.mjs", SLEEPER);
  user.write("gone/own.yaml", sleepingSweep({ x: [1, 2] }));
  await Promise.all([user.run("gone/sweeps/files.yaml"), user.run("gone/own.yaml")]);
  rmSync(user.path("gone"), { recursive: true });

  const editor = editorOf(await open("#/new?from=sleeping"));
  await editor.button("Estimate").click();
  await editor.card("Estimate").getByText("Already stored2").waitFor();

  await editor.page.goto(`${service.url}/#/new?from=files`);
  await editor.isReady("files");
  await editor.write(overFiles("corrected", "../data/*.json"));
  user.write("b.json", oneTask(5));
  await editor.page.getByLabel("Add files").setInputFiles(user.path("b.json"));
  expect(await valuesOf(editor, "corrected")).toEqual([1, 5]);
  await editor.page.goBack();
  await editor.isReady("corrected");
});

test.each([
  ["broken", "{"],
  ["empty", ""],
])("a file that was %s, is corrected and cannot be read again is named, also after a reload", async (name, content) => {
  const editor = editorOf(await open("#/new"));
  const { page, card, button } = editor;
  user.write(`${name}.json`, content);
  await editor.write(overFiles(name, `${name}.json`));
  await page.getByLabel("Add files").setInputFiles(user.path(`${name}.json`));
  await button(`Remove ${name}.json`).waitFor();
  user.write(`${name}.json`, oneTask(7));
  await button("Estimate").click();
  await card("Estimate").getByText(`${name}.json has changed or moved on disk`).waitFor();

  await page.reload();
  await card("Check").getByText(`${name}.json has changed or moved on disk`).waitFor();
  await page.getByLabel(`Replace ${name}.json`).setInputFiles(user.path(`${name}.json`));
  expect(await valuesOf(editor, name)).toEqual([7]);
});

test("a dropped folder's files are read again when they change", async () => {
  const editor = editorOf(await open("#/new"));
  user.write("dropped/deep/a.json", "{");
  await editor.write(overFiles("dropped", "dropped/**/*.json"));
  await drop(editor, "dropped");
  await editor.button("Remove dropped/deep/a.json").waitFor();
  user.write("dropped/deep/a.json", oneTask(3));
  await editor.button("Estimate").click();
  await editor.card("Estimate").getByText("Trials1").waitFor();
  user.write("dropped/deep/a.json", oneTask(4));
  expect(await valuesOf(editor, "dropped")).toEqual([4]);
});

test("a picked file is read again when it changes, also after a reload", async () => {
  const editor = editorOf(await open("#/new"));
  const { page } = editor;
  // No test can work the system's dialog, so the picker gives a file of the browser's private file system.
  const write = (content) =>
    page.evaluate(async (text) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle("a.json", { create: true });
      await new Blob([text]).stream().pipeTo(await handle.createWritable());
      window.showOpenFilePicker = async () => [handle];
    }, content);
  await editor.write(overFiles("picked", "in/a.json"));
  await write(oneTask(1));
  await page.getByText("Add files").click();
  await editor.isReady("picked");
  await page.reload();
  await editor.isReady("picked");
  await write(oneTask(9));
  expect(await valuesOf(editor, "picked")).toEqual([9]);
});

test("a folder's files outlast a reload as copies, and go one at a time or with the folder's next adding", async () => {
  const editor = editorOf(await open("#/new"));
  const { page, card, button } = editor;
  for (const n of [1, 2, 3, 4]) user.write(`project/data/${n}.json`, oneTask(10 + n));
  await editor.write(overFiles("folder", "data/*.json"));
  await page.getByLabel("Add a folder").setInputFiles(user.path("project"));
  await editor.isReady("folder");
  rmSync(user.path("project/data/4.json"));
  await page.getByLabel("Add a folder").setInputFiles(user.path("project/data"));
  await button("Remove data/4.json").waitFor({ state: "detached" });
  await button("Remove data/1.json").dblclick();
  await expect.poll(() => card("Files").getByRole("listitem").count()).toBe(2);

  await page.reload();
  await page.getByText("own copy of data/2.json and data/3.json").waitFor();
  expect(await valuesOf(editor, "folder")).toEqual([12, 13]);
});
