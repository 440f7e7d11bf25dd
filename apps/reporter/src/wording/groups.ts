import type { Params } from "@sweeplab/core";
import type { GroupFindings } from "../findings/findings.ts";
import { sweptParameters } from "../results/results.ts";
import { counted, listed, significant, whole } from "./numbers.ts";

/** What the table of each group's best adds up to. Null without a best in any group. */
export function groupAnswerOf(
  groups: readonly GroupFindings[],
  budgets: number,
  isProvisional: boolean,
): string | null {
  const bests = groups.flatMap(({ best }) => best ?? []);
  const [first] = bests;
  if (!first) return null;
  const columns = listed([...Object.keys(groups[0]!.group), ...(budgets > 1 ? ["budget"] : [])]);
  const scope = `${groups.length > 1 ? "all" : "the"} ${counted(groups.length, "group")} by ${columns}`;
  const ranges = bests.every(({ solver }) => solver === first.solver)
    ? rangesOf(bests.map(({ params }) => params))
    : [];
  const leaders = groups.every(({ best }) => best?.name === first.name)
    ? `${first.name} ranks first in ${scope}.`
    : `No one setting ranks first in ${scope}${ranges.length > 0 ? `: the best ${first.solver} has ${listed(ranges)}` : ""}.`;
  return [isProvisional && "Provisional:", leaders, ...evidenceOf(groups)].filter(Boolean).join(" ");
}

/** "population from 8 to 32", for each number that differs. */
function rangesOf(settings: readonly Params[]): string[] {
  return sweptParameters(settings).flatMap((name) => {
    const values = settings.map((params) => params[name]);
    if (!values.every((value) => typeof value === "number")) return [];
    return `${name} from ${significant(Math.min(...values))} to ${significant(Math.max(...values))}`;
  });
}

function evidenceOf(groups: readonly GroupFindings[]): (string | false)[] {
  const where = (holds: (group: GroupFindings) => boolean): string => {
    const { length } = groups.filter(holds);
    return length === 0
      ? "no group"
      : length === groups.length
        ? "every group"
        : `${whole(length)} of ${whole(groups.length)}`;
  };
  const otherSolvers = ({ contenders, best }: GroupFindings): string[] =>
    contenders.filter(({ solver }) => solver !== best?.solver).map(({ name }) => name);
  const beatsOtherSolvers = (group: GroupFindings): boolean =>
    group.best !== null &&
    otherSolvers(group).length > 0 &&
    !otherSolvers(group).some((name) => group.notToldApart.includes(name));
  const [overSolvers, overAll] = [where(beatsOtherSolvers), where(({ winner }) => winner !== null)];
  const isSolverClearer = groups.some((group) => group.winner === null && beatsOtherSolvers(group));
  const isUnconfirmed = ({ basis }: GroupFindings): boolean => basis === "shortlist";
  return [
    groups.some(({ comparison }) => comparison.pairs.length > 0) &&
      `The best beats ${isSolverClearer ? `the other solvers in ${overSolvers}, and ` : ""}all its rivals in ${overAll}.`,
    groups.some(isUnconfirmed) && `It is unconfirmed in ${where(isUnconfirmed)}.`,
  ];
}
