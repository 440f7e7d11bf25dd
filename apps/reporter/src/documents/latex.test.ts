import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { type LatexFiles, renderLatex, renderReport } from "../render.ts";
import { sheetFindings } from "../sheet-findings.ts";

const NAMES = [
  "snake_case 50% R&D",
  String.raw`\input{x} $#^~ a--b`,
  "λΞΑ ≤ ×ü",
  "[算法] 🙂",
  "a_very_long_name_".repeat(9),
  "W".repeat(90),
];

/** Solver k scores 10 × (instance + 1) + k, give or take 1 between its three seeds. */
function findingsFor(solvers: readonly string[], instances: readonly string[], maximize = false) {
  const rows = solvers.flatMap((solver, k) =>
    instances.flatMap((instance, i) =>
      [-1, 0, 1].map((seed) => `"${solver}";"${instance}";${seed + 2};${10 * (i + 1) + k + seed}`),
    ),
  );
  return sheetFindings("results", ["solver;instance;seed;value", ...rows].join("\n"), { maximize });
}

const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

test.each([
  [false, String.raw`i1 & \textbf{\boldmath 20.000 $\pm$ 1.000} & 21.000 $\pm$ 1.000 \\`],
  [true, String.raw`i1 & \textbf{\boldmath 21.000 $\pm$ 1.000} & 20.000 $\pm$ 1.000 \\`],
])("a table has the spread, and the best in bold (maximize: %s)", async (maximize, row) => {
  expect(await renderReport(await findingsFor(["a", "b"], numbered("i", 3), maximize), "latex")).toContain(row);
});

test("figures are the same bytes every time, in a folder whose name TeX can read", async () => {
  const findings = await findingsFor(["a", "b"], numbered("i", 3));
  const [first, second] = await Promise.all(["50% #1", "50% #2"].map((name) => renderLatex(findings, { name })));
  expect(first.figures).toEqual(second.figures);
  expect(first.folder).toMatch(/^[\w-]+$/);
  expect(first.folder).not.toBe(second.folder);
});

test("every table and figure has a label of its own", async () => {
  const { text } = await renderLatex(await findingsFor(["a", "b"], numbered("i", 3)));
  const labels = text.match(/(?<=\\label\{)[^}]+/g)!;
  expect(labels).toEqual(expect.arrayContaining(["tab:ranking", "tab:comparisons:2", "fig:distributions"]));
  expect(new Set(labels).size).toBe(text.match(/\\caption/g)!.length);
});

const lacks = (program: string) => spawnSync(program, ["-v"]).error !== undefined;

describe.skipIf(lacks("pdflatex") || lacks("pdftotext"))("with pdflatex and pdftotext", () => {
  function compile({ text, folder, figures }: LatexFiles) {
    const cwd = mkdtempSync(join(tmpdir(), "sweeplab-latex-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    mkdirSync(join(cwd, folder));
    for (const [name, bytes] of figures) writeFileSync(join(cwd, folder, name), bytes);
    writeFileSync(join(cwd, "report.tex"), text);
    const output = (program: string, ...words: string[]) => execFileSync(program, words, { cwd, encoding: "utf8" });
    const log = output("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex");
    // Any first pass over a document with labels says that they may have changed.
    expect(log).not.toMatch(/Overfull|Warning(?!: Label\(s\) may have changed)/);
    return { log, output };
  }

  test("a report compiles with its figures, whatever the names", async () => {
    const findings = {
      ...(await findingsFor(NAMES, NAMES)),
      name: NAMES.join(),
      failures: NAMES.map((name) => ({ solver: name, error: `${name}\n# next`, count: 1 })),
      provenance: { versions: NAMES, definition: `${NAMES.join("\n")}\n\\end{verbatim}` },
    };
    const files = await renderLatex(findings);
    const { log, output } = compile(files);
    expect(files.figures.size).toBeGreaterThan(1);
    for (const name of files.figures.keys()) expect(log.replaceAll("\n", "")).toContain(`/${name}>`);
    const drawn = output("pdftotext", "report-figures/distributions.pdf", "-");
    for (const name of [NAMES[0], NAMES[2], "[[U+7B97][U+6CD5]]"]) expect(drawn).toContain(name);
    expect(output("pdfimages", "-list", "report.pdf").trim().split("\n")).toHaveLength(2);
  });

  test("every row of 20 solvers on 120 instances is on a page", async () => {
    const { output } = compile(await renderLatex(await findingsFor(numbered("solver", 20), numbered("case", 120))));
    expect(output("pdftotext", "report.pdf", "-").match(/case\d+/g)).toHaveLength(4 * 120);
  });

  test("a document that was parted from its figures still compiles, and says so", async () => {
    const files = await renderLatex(await findingsFor(["a", "b"], numbered("i", 3)));
    expect(compile({ ...files, figures: new Map() }).output("pdftotext", "report.pdf", "-")).toContain("is missing");
  });
});
