import { expect, test } from "vitest";
import { dashboard } from "../support/browser.ts";

const { user, service, open } = await dashboard();

async function openConsole() {
  const tab = await open("#/sql");
  const editor = tab.page.getByRole("textbox", { name: "Query" });
  return {
    ...tab,
    editor,
    cells: () => tab.page.getByRole("cell").allTextContents(),
    saved: () => tab.downloaded(() => tab.button("Download CSV").click()),
    async run(sql) {
      await editor.fill(sql);
      await editor.press("Control+Enter");
    },
    shows: (name) => tab.page.getByRole("columnheader", { name, exact: true }).waitFor(),
  };
}

test("columns and values are the same in the page, the API and the command, in every format", async () => {
  const sql = `SELECT 12345678.9012 AS rate, 9e999 AS "32", -9e999 AS "8", 9007199254740993 AS rate,
    x'00ff' AS __proto__, NULL AS "rate:4"`;
  const titles = ["rate", "32", "8", "rate", "__proto__", "rate:4"];
  const texts = ["12345678.9012", "Infinity", "-Infinity", "9007199254740993", "00ff"];
  const csv = `${titles.join()}\n${texts.join()},\n`;
  const { page, run, shows, cells, saved } = await openConsole();
  await run(sql);
  await shows("32");
  expect(await page.getByRole("columnheader").allTextContents()).toEqual(titles);
  expect(await cells()).toEqual([...texts, "NULL"]);
  expect(await saved()).toBe(csv);

  const query = async (format) =>
    (await user.sweeplab("query", sql, "--format", format, "--server", `${service.url}/#token=${service.token}`))
      .stdout;
  const [asCsv, asJson, asTable] = await Promise.all(["csv", "json", "table"].map(query));
  expect(`${asCsv}\n`).toBe(csv);
  expect(asJson).toBe(
    '[\n{"rate":12345678.9012,"32":9e999,"8":-9e999,"rate:4:4":9007199254740993,"__proto__":"00ff","rate:4":null}\n]',
  );
  expect(asTable.trim().split("\n").at(-1).trim().split(/\s+/)).toEqual(texts);
});

test("the rows shown are the rows saved, after an edit, Back, a reload and a new sign-in", async () => {
  const { page, link, button, editor, run, shows, cells, saved } = await openConsole();
  await run("SELECT abs(random()) AS first");
  await shows("first");
  const [first] = await cells();
  await run("SELECT abs(random()) AS second");
  await shows("second");
  const [second] = await cells();
  await editor.fill("SELECT 'unsent'");
  await page.getByText("before your edit").waitFor();
  expect(await saved()).toBe(`second\n${second}\n`);

  await page.goBack();
  await shows("first");
  expect([await editor.textContent(), await saved()]).toEqual(["SELECT abs(random()) AS first", `first\n${first}\n`]);

  await page.goForward();
  await page.reload();
  await button("Sign out").click();
  await page.getByLabel("Token or link").fill(service.token);
  await page.keyboard.press("Enter");
  await link("Workers").click();
  await link("SQL").click();
  await shows("second");
  expect([await editor.textContent(), await cells()]).toEqual(["SELECT 'unsent'", [second]]);
});

test("a result too long to show is saved whole, from the query that gave it", async () => {
  const { editor, run, shows, saved } = await openConsole();
  await run("WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < 600) SELECT n FROM r");
  await shows("n");
  await editor.fill("SELECT 1");
  expect((await saved()).trim().split("\n")).toHaveLength(601);
});

test.each([
  ["SELEC 1", 'near "SELEC": syntax error'],
  ["-- nothing", "it is empty"],
  ["/* first */ delete FROM attempts", "read-only"],
])("%s is refused for what it is", async (sql, reason) => {
  expect((await service.post("query", { sql })).body.error).toContain(reason);
});
