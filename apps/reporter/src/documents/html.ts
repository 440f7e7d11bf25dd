import { NARROW_WIDTH } from "../charts/canvas.ts";
import { svgOf } from "../charts/svg.ts";
import { escapeMarkup as escaped } from "./escape.ts";
import type { Document, Piece, Table } from "./pieces.ts";

const STYLE = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1b1f24; --faint: #59636e; --rule: #d8dee4; --tint: #f5f7f9; --accent: #0072b2; --caution: #e69f00; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #14181d; --ink: #e4e8ec; --faint: #9aa5b1; --rule: #333b44; --tint: #1c2229; --accent: #56b4e9; }
}
body { margin: 0 auto; padding: 2.5rem 1.25rem 4rem; max-width: 62rem; background: var(--paper); color: var(--ink); font: 15px/1.55 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0 0 0.3rem; font-size: 1.75rem; line-height: 1.2; }
h2 { margin: 2.6rem 0 0.8rem; padding-bottom: 0.3rem; border-bottom: 1px solid var(--rule); font-size: 1.2rem; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.1rem; margin-bottom: 1.5rem; font-size: 0.9rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
ul { padding-left: 1.3rem; }
li { margin: 0.2rem 0; }
.lead { padding: 0.9rem 1.1rem; border-left: 4px solid var(--accent); background: var(--tint); font-size: 1.1rem; }
.caveats { padding: 0.6rem 1.1rem 0.6rem 2.2rem; border-left: 4px solid var(--caution); background: var(--tint); }
.note, figcaption { color: var(--faint); font-size: 0.9rem; }
figure { margin: 1.5rem 0; break-inside: avoid; }
figure.chart { margin: 2.2rem auto; max-width: 760px; }
figcaption { margin-bottom: 0.6rem; }
figcaption strong { display: block; color: var(--ink); font-size: 1rem; }
.wide > svg, .narrow > svg { display: block; max-width: 100%; height: auto; }
.narrow { display: none; }
.scroll { overflow-x: auto; container-type: inline-size; }
.scroll > div { min-width: min-content; }
/* The hint has a height only while the table (100%) is wider than its frame (100cqw). */
.scroll > div::before { content: "Scroll sideways for more columns →"; display: block; position: sticky; left: 0; width: max-content; height: 0; overflow: hidden; padding-bottom: clamp(0px, (100% - 100cqw - 1px) * 99, 1.8em); color: var(--accent); font-size: 0.85rem; }
table { width: 100%; border-collapse: collapse; border-block: 1.5px solid var(--ink); font-size: 0.875rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.28rem 0.55rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid var(--ink); vertical-align: bottom; font-weight: 600; }
tbody tr:nth-child(even) { background: var(--tint); }
.number { text-align: right; white-space: nowrap; }
th.number { white-space: normal; }
.strong { font-weight: 600; }
pre { padding: 0.9rem 1.1rem; overflow-x: auto; background: var(--tint); font-size: 0.82rem; }
@media screen and (max-width: 640px) {
  .wide { display: none; }
  .narrow { display: block; }
  th, td { padding-inline: 0.3rem; }
  table { font-size: 0.8rem; }
  pre { white-space: pre-wrap; }
}
`;

function table({ caption, columns, rows }: Table): string {
  const cells = (tag: string, texts: readonly string[], best: readonly number[] = []): string =>
    texts
      .map((text, column) => (best.includes(column) ? `<strong>${escaped(text)}</strong>` : escaped(text)))
      .map((text, column) => `<${tag}${columns[column]!.numeric ? ' class="number"' : ""}>${text}</${tag}>`)
      .join("");
  const head = cells(
    "th",
    columns.map(({ title }) => title),
  );
  const body = rows
    .map((row) => `<tr${row.strong ? ' class="strong"' : ""}>${cells("td", row.cells, row.best)}</tr>`)
    .join("\n");
  return `<figure><figcaption>${escaped(caption)}</figcaption><div class="scroll"><div><table><thead><tr>${head}</tr></thead><tbody>\n${body}\n</tbody></table></div></div></figure>`;
}

const anchorOf = (heading: string): string => heading.toLowerCase().replace(/\W+/g, "-");

function pieceMarkup(piece: Piece): string {
  const role = "role" in piece ? ` class="${piece.role}"` : "";
  switch (piece.kind) {
    case "heading":
      return `<h2 id="${anchorOf(piece.text)}">${escaped(piece.text)}</h2>`;
    case "paragraph":
      return `<p${role}>${escaped(piece.text)}</p>`;
    case "list":
      return `<ul${role}>${piece.items.map((item) => `<li>${escaped(item)}</li>`).join("")}</ul>`;
    case "code":
      return `<pre>${escaped(piece.text)}</pre>`;
    case "figure": {
      // Each is drawn twice, since a wide figure shrunk to a phone has letters 6 px high.
      const { id, title, caption } = piece.figure;
      return `<figure class="chart" id="figure-${id}"><figcaption><strong>${escaped(title)}</strong>${escaped(caption)}</figcaption><div class="wide">${svgOf(piece.figure)}</div><div class="narrow">${svgOf(piece.figure, NARROW_WIDTH)}</div></figure>`;
    }
    case "table":
      return table(piece);
  }
}

/** One file with no script and no outside request. */
export function htmlOf({ title, pieces }: Document): string {
  const links = pieces.flatMap((piece) =>
    piece.kind === "heading" ? `<a href="#${anchorOf(piece.text)}">${escaped(piece.text)}</a>` : [],
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${escaped(title)}</h1>
<nav>${links.join("")}</nav>
<main>
${pieces.map(pieceMarkup).join("\n")}
</main>
</body>
</html>
`;
}
