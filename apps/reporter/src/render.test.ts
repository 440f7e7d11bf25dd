import { parseHTML } from "linkedom";
import { marked } from "marked";
import { expect, test } from "vitest";
import { svgOf } from "./charts/svg.ts";
import { renderGantt, renderReport } from "./render.ts";
import { sheetFindings } from "./sheet-findings.ts";

const NAMES = [
  "<script>alert(1)</script>",
  "a|b *c* _d_ [e](http://f) `g` &amp;",
  String.raw`\input{x} 50% $#^~&`,
  "[λ×ü] 算法 🙂",
  "\u001b[31mred\u0007",
];
const SHOWN = NAMES.with(-1, "red");

const rows = Array.from({ length: 12 }, (_, i) => [`i${i}`, ...NAMES.map((_, solver) => 10 + i + solver)].join(";"));
const findings = {
  ...(await sheetFindings(NAMES[0], [["instance", ...NAMES.map((name) => `"${name}"`)].join(";"), ...rows].join("\n"))),
  failures: NAMES.map((name) => ({ solver: name, error: `${name}\n# next`, count: 1 })),
  provenance: { versions: NAMES, definition: `${NAMES.join("\n")}\n\`\`\`\n\\end{verbatim}\n</pre><script>` },
};

const textsOf = (markup: string, selector: string) =>
  Array.from(parseHTML(markup).document.querySelectorAll(selector), (element) => element.textContent);

test("names stay text in HTML and its figures", async () => {
  const html = await renderReport(findings, "html");
  expect(textsOf(html, "script")).toEqual([]);
  expect(textsOf(html, "td")).toEqual(expect.arrayContaining(SHOWN));
  expect(textsOf(html, "#figure-distributions text")).toEqual(expect.arrayContaining(SHOWN));
});

test("a heat map's links keep every digit", async () => {
  const href = "#/sweeps/v1.20250101/trials?label=rate%3D0.000125";
  const axis = { name: "rate", labels: ["0.000125"] };
  const cells = [{ x: 0, y: 0, value: 1, best: true, failed: 0, configurations: [1], behind: {} }];
  const chart = {
    kind: "heat-map",
    title: "",
    measure: "loss",
    direction: "minimize",
    x: axis,
    y: axis,
    cells,
  } as const;
  expect(svgOf(chart, 720, () => href)).toContain(` href="${href}"`);
});

test("names stay text in Markdown", async () => {
  const html = await marked(await renderReport(findings, "markdown"));
  expect(textsOf(html, "script, a, em, td code")).toEqual([]);
  expect(textsOf(html, "td")).toEqual(expect.arrayContaining(SHOWN));
});

test("names cannot steer a terminal", async () => {
  expect(await renderReport(findings, "text")).not.toMatch(/[^\P{Cc}\n]/u);
});

test("a Gantt chart of 100,000 bars stays small and keeps its idle time", async () => {
  const bars = Array.from({ length: 100_000 }, (_, index) => {
    const start = index + (index < 50_000 ? 0 : 100_000);
    return { lane: 0, label: `t${index}`, start, end: start + 1 };
  });
  const svg = await renderGantt({ lanes: ["only"], bars }, "Schedule");
  expect(svg.length).toBeLessThan(200_000);
  const spans = textsOf(svg, "rect title").map((title) =>
    title
      .match(/(\d+) to (\d+)/)
      .slice(1)
      .map(Number),
  );
  expect(spans.reduce((busy, [start, end]) => busy + end - start, 0)).toBe(100_000);
});
