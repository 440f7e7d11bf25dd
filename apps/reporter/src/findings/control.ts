import { InputError, suggest } from "@sweeplab/core";
import type { Series } from "../results/results.ts";
import type { Contender } from "./contenders.ts";
import type { Standing } from "./standing.ts";

/** `control` names a solver, and with it all its contenders, or one configuration. */
export const isControl = ({ configuration: { solver, name } }: Series, control: string): boolean =>
  solver === control || name === control;

/** The contenders with the control among them, however low it ranks. Best first, as `ranked` is. */
export function withControl(contenders: Contender[], ranked: readonly Series[], control?: string): Contender[] {
  if (control === undefined || contenders.some(({ series }) => isControl(series, control))) return contenders;
  const own = ranked.filter((series) => isControl(series, control));
  if (own.length === 0) return contenders;
  const added = { series: own[0]!, pool: own.length > 1 ? { size: own.length, picked: 1 } : undefined };
  return [...contenders, added].sort((a, b) => ranked.indexOf(a.series) - ranked.indexOf(b.series));
}

/** Refuses a control that leaves nothing to test. */
export function checkControl({ search, confirm, comparison }: Standing, control?: string): void {
  if (control === undefined) return;
  const { contenders, controls } = comparison;
  const among = `name one of ${contenders.join("; ")}`;
  if (controls!.length === contenders.length && contenders.length > 0)
    throw new InputError(
      `every contender is ${control}, which leaves none to test against that control${contenders.length > 1 ? `; ${among}` : ""}`,
    );
  if (controls!.length > 0) return;
  if (search.some(({ series }) => isControl(series, control)))
    throw new InputError(
      `the control ${control} has no results ${confirm.length > 0 ? "in the confirmation" : "to test"}; ${among}`,
    );
  const names = new Set([...search.map(({ row }) => row.solver), ...contenders]);
  throw new InputError(
    `no solver or configuration named "${control}" has results to be the control; ${suggest(control, [...names])}`,
  );
}
