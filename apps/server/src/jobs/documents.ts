// Jobs whose answers can be large. Each writes a file, which the service streams to its client.
import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { finished } from "node:stream/promises";
import { originalParams, spellNumerals } from "@sweeplab/core";
import {
  exportCsv,
  exportDatabase,
  exportJson,
  InputError,
  renderLatex,
  renderReport,
  replayTrial,
  reportSweep,
} from "@sweeplab/library";
import { exportSelection } from "@sweeplab/library/internal";
import { formatRows, renderFigure, renderGantt, stepsFigure } from "@sweeplab/reporter";
import { cellsOf } from "@sweeplab/reporter/rows";
import type { TrialPlace } from "@sweeplab/store";
import { zipSync } from "fflate";
import { MAX_QUERY_RESULT_BYTES } from "../limits.ts";
import type { ExportQuery, Preview, PreviewQuery, Query, ReportQuery } from "../schemas.ts";
import { logOfTrial, timelineOf } from "./browse.ts";
import { selectRows } from "./select.ts";

export interface Destination {
  db: string;
  path: string;
}

export async function writeReport(sweep: string, query: ReportQuery, { db, path }: Destination): Promise<void> {
  const { format, top, marginRatio, marginDifference, ...options } = query;
  const margin = marginRatio ? { ratio: marginRatio } : marginDifference ? { difference: marginDifference } : undefined;
  const figures = options.figures && (format === "html" || format === "json" || format === "latex-zip");
  const findings = await reportSweep(sweep, { ...options, db, margin, figures });
  if (format !== "latex-zip") return writeFile(path, await renderReport(findings, format, { top }));
  const latex = await renderLatex(findings, { top });
  const files = { "report.tex": Buffer.from(latex.text), [latex.folder]: Object.fromEntries(latex.figures) };
  await writeFile(path, zipSync(files));
}

export async function writeExport(sweep: string, query: ExportQuery, { db, path }: Destination): Promise<void> {
  const { format, content, ...selection } = query;
  const [filter] = Object.keys(selection);
  if (filter && (format === "sqlite" || content === "loads"))
    throw new InputError(`an export as sqlite, or of loads, holds the whole sweep; leave out ${filter}`);
  if (format === "sqlite") return exportDatabase(sweep, path, { db, files: false });
  const out = createWriteStream(path);
  try {
    if (content === "loads") await (format === "json" ? exportJson : exportCsv)(sweep, out, { db, content });
    else await exportSelection(sweep, out, { db, format, content, selection });
  } finally {
    await finished(out.end());
  }
}

export async function writeGantt(
  trial: number,
  { narrow, ...place }: TrialPlace & { narrow: boolean },
  { db, path }: Destination,
): Promise<void> {
  await writeFile(
    path,
    await renderGantt(await timelineOf(trial, place, { db }), `The schedule of trial ${trial}`, narrow),
  );
}

export async function writeSchedule(trial: number, { db, path }: Destination): Promise<void> {
  const schedule = await replayTrial(trial, { db });
  await writeFile(path, spellNumerals(JSON.stringify({ ...schedule, params: originalParams(schedule.params) })));
}

export async function writeCurve(trial: string, place: TrialPlace, { db, path }: Destination): Promise<void> {
  const log = await logOfTrial(trial, place, { db });
  const chart = stepsFigure([{ name: `Trial ${trial}`, colour: 0, steps: log.steps }], "value");
  if (!chart) throw new InputError(`trial ${trial} has reported no step with a value`);
  await writeFile(path, await renderFigure({ ...chart, title: `The steps of trial ${trial}` }));
}

export function writeQueryResult({ sql, format, limit }: Query, { db, path }: Destination): Promise<void> {
  return selectRows(sql, { db, limit }, (rows) => writeFile(path, capped(formatRows(rows, format))));
}

export function writePreview({ sql, limit }: PreviewQuery, { db, path }: Destination): Promise<void> {
  return selectRows(sql, { db, limit: limit + 1 }, ({ columns, rows: found }) => {
    const rows = [...found];
    const csv = rows.length > limit ? null : [...capped(formatRows({ columns, rows }, "csv"))].join("");
    const preview: Preview = { ...cellsOf(columns, rows.slice(0, limit)), csv };
    return writeFile(path, capped([JSON.stringify(preview)]));
  });
}

function* capped(pieces: Iterable<string>): Generator<string> {
  let bytes = 0;
  for (const piece of pieces) {
    bytes += Buffer.byteLength(piece);
    if (bytes > MAX_QUERY_RESULT_BYTES) {
      const advice = "add a LIMIT, aggregate, or export the sweep";
      throw new InputError(`the query was cut off at the limit of ${MAX_QUERY_RESULT_BYTES / 1e6} MB; ${advice}`);
    }
    yield piece;
  }
}
