import { mkdir } from "node:fs/promises";
import { basename, dirname, extname, join, relative, sep } from "node:path";
import { type Findings, InputError, renderFigure, renderReport } from "@sweeplab/library";
import type { ReportFormat } from "@sweeplab/reporter";
import { counted } from "@sweeplab/reporter/progress";
import { writeText } from "./output.ts";
import { tell } from "./tell.ts";

export interface OutputFlags {
  format?: ReportFormat;
  out?: string;
  figures?: string;
  top?: number;
}

const FORMATS_BY_ENDING: Record<string, ReportFormat> = {
  ".html": "html",
  ".htm": "html",
  ".md": "markdown",
  ".tex": "latex",
  ".json": "json",
};

/** `find` is told whether figures are wanted, since they take time. */
export async function writeReport(find: (figures: boolean) => Promise<Findings>, flags: OutputFlags): Promise<void> {
  const out = flags.out === "-" ? undefined : flags.out;
  const format = flags.format ?? FORMATS_BY_ENDING[extname(out ?? "").toLowerCase()] ?? "text";
  const beside =
    format === "markdown" && out ? join(dirname(out), `${basename(out, extname(out))}-figures`) : undefined;
  const folder = flags.figures ?? beside;
  const findings = await find(folder !== undefined || format === "html" || format === "json");

  const figureFolder = folder && (relative(dirname(out ?? "."), folder).replaceAll(sep, "/") || ".");
  await writeText(out, await renderReport(findings, format, { top: flags.top, figureFolder }));
  if (out) tell(`wrote ${out}`);
  if (folder === undefined) return;
  await mkdir(folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`cannot make the folder ${folder} (${code}); give --figures another name`);
  });
  for (const figure of findings.figures) await writeText(join(folder, `${figure.id}.svg`), await renderFigure(figure));
  tell(`wrote ${counted(findings.figures.length, "figure")} to ${folder}`);
}
