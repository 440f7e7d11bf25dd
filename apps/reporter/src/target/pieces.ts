import { type Column, type Piece, type Table, tableOf } from "../documents/pieces.ts";
import { numeric, optional } from "../documents/tables/columns.ts";
import { significant, whole } from "../wording/numbers.ts";
import { type Effort, TARGET_CLOCKS, type TargetClock } from "./effort.ts";
import type { TargetFindings, TargetRow } from "./findings.ts";
import { quickestFirst, soleLeast } from "./order.ts";
import { effortText } from "./wording.ts";

/** A table of instances with more would bury the rest of the report. */
const MAX_INSTANCES = 90;
const MAX_COLUMNS = 6;

const cellOf = (effort: Effort | null, clock: TargetClock): string =>
  effort ? effortText(effort, clock) : "not reached";

/** `limit` is how many of the quickest configurations are listed, besides each solver's quickest. */
export function targetPieces(target: TargetFindings, limit: number): Piece[] {
  const isReached = target.rows.some(({ reached }) => reached > 0);
  const clocks = isReached ? TARGET_CLOCKS : [];
  return [
    { kind: "paragraph", text: target.answer.join(" ") },
    ...clocks.flatMap((clock) => summaryTable(target, clock, limit)),
    ...clocks.flatMap((clock) => instancesTable(target, clock)).slice(0, 1),
    ...(target.notes.length > 0 ? [{ kind: "list", items: target.notes } satisfies Piece] : []),
  ];
}

const isQuickestOfSolver = (row: TargetRow, rows: readonly TargetRow[]): boolean =>
  rows.find(({ solver }) => solver === row.solver) === row;

function summaryTable({ rows: all, instances }: TargetFindings, clock: TargetClock, limit: number): Table[] {
  const ordered = quickestFirst(all, clock);
  const rows = ordered.filter((row, place) => place < limit || isQuickestOfSolver(row, ordered));
  const quantile = (title: string, key: "lowerQuartile" | "median" | "upperQuartile"): Column<TargetRow> =>
    numeric(title, (row) => cellOf(row[clock]![key], clock));
  const hasRanges = rows.some((row) => {
    const { lowerQuartile, median, upperQuartile, expected } = row[clock]!;
    return [lowerQuartile, median, upperQuartile, expected].some((effort) => effort && effort.least < effort.most);
  });
  const caption = [
    `${clock === "seconds" ? "Seconds" : "Evaluations"} until a quarter, half and three quarters of the runs have reached the target, each instance weighing the same.`,
    rows.length < ordered.length && `The quickest ${rows.length} of ${ordered.length} configurations.`,
    "Expected is the effort of all runs per run that reached it.",
    hasRanges && "A range is as much as the stored traces tell, and no confidence interval.",
  ];
  const quickest = soleLeast(rows.map((row) => row[clock]!.median));
  return tableOf(
    caption.filter(Boolean).join(" "),
    rows,
    [
      { title: "Configuration", cell: ({ name }) => name },
      numeric("Reached", ({ reached, runs }) => `${whole(reached)}/${whole(runs)}`),
      instances.length > 1 &&
        numeric("Instances", ({ instancesReached }) => `${whole(instancesReached)}/${whole(instances.length)}`),
      quantile("25%", "lowerQuartile"),
      quantile("Median", "median"),
      quantile("75%", "upperQuartile"),
      numeric("Expected", (row) => optional(row[clock]!.expected, (effort) => effortText(effort, clock))),
    ],
    (row) => rows.indexOf(row) === quickest,
  );
}

function instancesTable({ rows: all, instances }: TargetFindings, clock: TargetClock): Table[] {
  const ordered = quickestFirst(all, clock);
  const leaders = ordered.filter((row) => isQuickestOfSolver(row, ordered)).slice(0, MAX_COLUMNS);
  if (leaders.length === 0 || instances.length < 2 || instances.length > MAX_INSTANCES) return [];
  const rows = instances.map((instance, at) => ({
    ...instance,
    efforts: leaders.map((row) => row[clock]!.byInstance[at]!),
  }));
  const picks = leaders.filter(({ name, solver }) => name !== solver).map(({ name }) => name);
  const key = picks.length > 0 ? ` Each solver's quickest: ${picks.join("; ")}.` : "";
  return tableOf<(typeof rows)[number]>(`Median ${clock} to the target by instance.${key}`, rows, [
    { title: "Instance", cell: ({ name }) => name },
    numeric("Target", ({ value }) => optional(value, (known) => significant(known, 5))),
    ...leaders.map(({ solver }, at) => ({
      ...numeric<(typeof rows)[number]>(solver, ({ efforts }) => cellOf(efforts[at]!, clock)),
      isBest: ({ efforts }: (typeof rows)[number]) => soleLeast(efforts) === at,
    })),
  ]);
}
