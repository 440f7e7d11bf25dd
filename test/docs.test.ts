import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { anchorsOf, blocksOf, filesUnder, linksOf, PAGES, ROOT } from "./support/manual.ts";
import { project } from "./support/product.ts";

const PYTHON = process.env.SWEEPLAB_PANDAS_PYTHON ?? "python3";
const SKLEARN_PYTHON = process.env.SWEEPLAB_SKLEARN_PYTHON ?? "python3";
const RSCRIPT = process.env.SWEEPLAB_RSCRIPT ?? "Rscript";
const FRONT_PAGE = "docs/several-objectives.md";
const works = (program, ...args) => spawnSync(program, args).status === 0;

const blocksIn = (language, pages = PAGES) => pages.flatMap(blocksOf).filter((block) => block.language === language);

/** Stand-ins for the reader's own files that the pages name. */
const READERS_FILES = {
  "train.py": "print(1)",
  "lib/model.py": "",
  "formulas/a.cnf": "p cnf 1 1\n1 0\n",
  "images/0.png": "",
  "other.ts": blocksIn("ts", ["docs/own-solvers.md"])[0].text,
  "data/u_c_hihi.0": "2 2\n1.5\n2.5\n3.5\n4.5\n",
  "Montage_100.xml": '<adag><job id="a" name="a" runtime="1"/></adag>',
};

/** A folder in which the package is installed. */
function reader(files = {}) {
  const user = project(files);
  mkdirSync(user.path("node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, user.path("node_modules/sweeplab"));
  symlinkSync(join(ROOT, "dist/cli.js"), user.path("node_modules/.bin/sweeplab"));
  symlinkSync(join(ROOT, "node_modules/.bin/tsx"), user.path("node_modules/.bin/tsx"));
  const env = { SWEEPLAB_DB: undefined, SWEEPLAB_REDIS: undefined };
  const output = async (program, ...args) =>
    (await execa(program, args, { cwd: user.folder, preferLocal: true, env })).stdout;
  return { ...user, output, script: (code) => output("node", "--input-type=module", "--eval", code) };
}

/** Writes the files that a page names and types its commands. Quoted output must come from the commands above it. */
async function follow(page, user = reader()) {
  const words = (text) => text.replace(/\s+/g, " ");
  let printed = "";
  for (const { language, text, file } of blocksOf(page)) {
    if (file) user.write(file, text);
    else if (language === "sh") printed = await user.output("sh", "-ec", text);
    else if (language === "text") expect(words(printed)).toContain(words(text));
  }
  return { ...user, read: (name) => readFileSync(user.path(name), "utf8") };
}

test("the README's Python search finds the optimum", async () => {
  const files = blocksOf("README.md").flatMap(({ file, text }) => (file ? [[file, text]] : []));
  const user = reader(Object.fromEntries(files));
  expect(await user.output("sweeplab", "run", "tune.yaml")).toMatch(/params: \{ "x": (1\.9|2\.0|2,).*"y": 0 \}/);
});

test("getting started can be followed", async () => {
  const { read } = await follow("docs/getting-started.md");
  expect(read("report.html")).toContain("<svg");
  expect(read("trials.csv")).toMatch(/^trial,.*\n\d+,sweep,/);
});

test("stopping early can be followed", async () => {
  const { query } = await follow("docs/early-stopping.md");
  const [{ tried }] = await query("SELECT count(*) AS tried FROM results WHERE stage = 'search'");
  expect(tried).toBeGreaterThan(30);
});

test("several objectives can be followed", async () => {
  const { query } = await follow(FRONT_PAGE);
  expect(await query(blocksIn("sql", [FRONT_PAGE])[0].text)).toHaveLength(3);
});

test("writing a heuristic can be followed", async () => {
  const { read } = await follow("docs/writing-a-heuristic.md");
  expect(read("braun.tex")).toMatch(/by instance, held out.*Instance & Lower bound( & (drain|sa|min-min)){3} \\\\/s);
});

test.skipIf(!works(SKLEARN_PYTHON, "-c", "import sklearn"))(
  "tuning a model can be followed (needs scikit-learn)",
  async () => {
    const user = reader();
    // This folder comes first on PATH, as an activated environment's does.
    if (SKLEARN_PYTHON !== "python3")
      writeFileSync(user.path("node_modules/.bin/python3"), `#!/bin/sh\nexec "${SKLEARN_PYTHON}" "$@"\n`, {
        mode: 0o755,
      });
    await follow("docs/training.md", user);
    const score = "import joblib, train; print(joblib.load('best/1/model.pkl').score(train.X, train.y))";
    expect(Number(await user.output("python3", "-c", score))).toBeGreaterThan(0.97);
    expect(await user.query("SELECT max(step) AS last FROM steps")).toEqual([{ last: 9 }]);
  },
);

test("every sweep file is planned, as is every part of one", async () => {
  const named = PAGES.flatMap(blocksOf).filter(({ file }) => file);
  const user = reader({ ...READERS_FILES, ...Object.fromEntries(named.map(({ file, text }) => [file, text])) });
  cpSync(join(ROOT, "examples"), user.path("examples"), { recursive: true });
  // A run checks that its programs are on PATH before it plans.
  writeFileSync(user.path("node_modules/.bin/cadical"), "#!/bin/sh\n", { mode: 0o755 });
  const sweeps = [...filesUnder("examples", ".yaml"), "examples/irace/scenario.txt"];
  for (const [index, { page, text }] of blocksIn("yaml").entries()) {
    const name = `${page.replaceAll("/", "-")}-${index}.yaml`;
    user.write(name, completed(text, user));
    sweeps.push(name);
  }
  // A run that is interrupted from the start plans its trials and runs none. One process does them all, for speed.
  const printed = await user.script(`import { runSweep } from "sweeplab";
    for (const file of ${JSON.stringify(sweeps)}) {
      const outcome = await runSweep(file, { gpus: [0], signal: AbortSignal.abort() }).catch((error) => ({ error }));
      console.log(outcome.planned > 0 ? file : file + ": " + outcome.error);
    }`);
  expect(printed.split("\n")).toEqual(sweeps);
});

/** A whole sweep file around a block that shows a part of one, or an instance file. */
function completed(text, user) {
  const has = (key) => new RegExp(`^${key}:`, "m").test(text);
  if (has("solvers")) return text;
  if (has("params")) {
    const entry = `name: mine\nmodule: ./other.ts\n${text}`.replaceAll("\n", "\n    ");
    return `problem: custom\nsearch: { strategy: race, trials: 100 }\nsolvers:\n  - ${entry}`;
  }
  if (has("tasks")) user.write("instance.yaml", text);
  return `${has("tasks") ? "instances: [{ file: instance.yaml }]" : text}\nsolvers: [{ solver: heft }]`;
}

describe("on the results of the sweep in sweep-files.md", () => {
  const [{ text: sweep }] = blocksIn("yaml", ["docs/sweep-files.md"]);
  let database: Buffer | undefined;

  /** Runs the sweep once for all these tests. */
  async function withResults() {
    const user = reader({ "sweep.yaml": sweep, ...(database && { "sweeplab.db": database }) });
    if (!database) {
      expect(await user.run("sweep.yaml", "--db", "run.db")).toMatchObject({ failed: 0 });
      await user.sweeplab("export", "lambda-by-population", "--db", "run.db", "--format=sqlite", "--out=sweeplab.db");
      database = readFileSync(user.path("sweeplab.db"));
    }
    return user;
  }

  test.each(blocksIn("sql").filter(({ page }) => page !== FRONT_PAGE))("SQL in $page gives rows", async ({ text }) => {
    const user = await withResults();
    // Leading comments and all, as a reader would paste it.
    expect(JSON.parse(await user.output("sweeplab", "query", "--format=json", text))).not.toEqual([]);
  });

  test.skipIf(!works(PYTHON, "-c", "import pandas")).each(blocksIn("python", ["docs/querying.md"]))(
    "the pandas example runs (needs pandas in python3 or SWEEPLAB_PANDAS_PYTHON)",
    async ({ text }) => expect(await (await withResults()).output(PYTHON, "-c", text)).toMatch(/1\.05.*\n100 +0\.\d/s),
  );

  test.skipIf(!works(RSCRIPT, "-e", "library(RSQLite)")).each(blocksIn("r", ["docs/querying.md"]))(
    "the R example runs (needs RSQLite in Rscript or SWEEPLAB_RSCRIPT)",
    async ({ text }) => expect(await (await withResults()).output(RSCRIPT, "-e", text)).toMatch(/100 +1\.05 +0\.\d/),
  );

  test.each(blocksIn("js").filter(({ file }) => !file))("the script in $page runs", async ({ text }) => {
    const user = await withResults();
    cpSync(user.path("sweeplab.db"), user.path("results.db"));
    expect(await user.script(text)).toMatch(/mqhoa.*Rank/s);
  });
});

test.each(blocksIn("csv"))("compare reads the table in $page", async ({ text }) => {
  const { stdout } = await project({ "results.csv": text }).sweeplab("compare", "results.csv");
  expect(stdout).toMatch(/Rank.*annealing/s);
});

test("commands.md lists the commands that there are", async () => {
  const { stdout } = await project().sweeplab("--help");
  const built = [...stdout.split("Commands:")[1].matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => name);
  const page = readFileSync(join(ROOT, "docs/commands.md"), "utf8");
  expect([...page.matchAll(/^\| `([a-z]+)/gm)].map(([, name]) => name).sort()).toEqual(built.sort());
});

test.each(PAGES)("relative links in %s resolve", (page) => {
  const isBroken = (link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(linksOf(page).filter((link) => !URL.canParse(link) && isBroken(link))).toEqual([]);
});
