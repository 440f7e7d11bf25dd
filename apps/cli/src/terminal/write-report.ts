import { mkdir, stat } from "node:fs/promises";
import { basename, dirname, extname, join, relative, sep } from "node:path";
import { InputError } from "@sweeplab/core";
import { renderLatex, renderReport } from "@sweeplab/library/findings";
import { type Findings, type ReportFormat, renderFigure } from "@sweeplab/reporter";
import { counted } from "@sweeplab/reporter/progress";
import { writeOutput, writeText } from "./output.ts";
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
  const file =
    out !== undefined && (await isPlainFile(out)) ? { in: dirname(out), name: basename(out, extname(out)) } : undefined;
  const folder = flags.figures ?? (format === "markdown" && file ? join(file.in, `${file.name}-figures`) : undefined);
  const hasPdfs = format === "latex" && file !== undefined;
  const findings = await find(folder !== undefined || hasPdfs || format === "html" || format === "json");

  const { top } = flags;
  const figureFolder = folder && (relative(dirname(out ?? "."), folder).replaceAll(sep, "/") || ".");
  const latex = hasPdfs ? await renderLatex(findings, { name: file.name, top }) : undefined;
  await writeText(out, latex?.text ?? (await renderReport(findings, format, { top, figureFolder })));
  if (out) tell(`wrote ${out}`);
  if (file && latex?.figures.size) await writeFigures(join(file.in, latex.folder), latex.figures, "--out");
  if (folder === undefined) return;
  const drawings = new Map<string, string>();
  for (const figure of findings.figures) drawings.set(`${figure.id}.svg`, await renderFigure(figure));
  await writeFigures(folder, drawings, "--figures");
}

/** Figures have no place beside a pipe or a device. */
async function isPlainFile(path: string): Promise<boolean> {
  const existing = await stat(path).catch(() => undefined);
  return !/^\/(dev\/(std|fd\/)|proc\/)/.test(path) && (existing?.isFile() ?? true);
}

/** `option` is the one that chose the folder. */
async function writeFigures(
  folder: string,
  files: ReadonlyMap<string, string | Uint8Array>,
  option: string,
): Promise<void> {
  await mkdir(folder, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`cannot make the folder ${folder} (${code}); give ${option} another name`);
  });
  for (const [name, content] of files) await writeOutput(join(folder, name), async (out) => void out.write(content));
  tell(`wrote ${counted(files.size, "figure")} to ${folder}`);
}
