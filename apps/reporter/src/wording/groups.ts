import type { Params } from "@sweeplab/core";
import type { GroupFindings } from "../findings/findings.ts";
import { sweptParameters } from "../results/results.ts";
import { counted, listed, significant } from "./numbers.ts";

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
  const scope = `${["the one group", "both groups"][groups.length - 1] ?? `all ${groups.length} groups`} by ${columns}`;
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
    return length === groups.length ? "every group" : counted(length, "group");
  };
  const otherSolvers = ({ contenders, best }: GroupFindings): string[] =>
    contenders.filter(({ solver }) => solver !== best?.solver).map(({ name }) => name);
  const beatsOtherSolvers = (group: GroupFindings): boolean =>
    group.best !== null &&
    otherSolvers(group).length > 0 &&
    !otherSolvers(group).some((name) => group.notToldApart.includes(name));
  const isOpen = ({ notToldApart }: GroupFindings): boolean => notToldApart.length > 0;
  const isUnconfirmed = ({ basis }: GroupFindings): boolean => basis === "shortlist";
  const isWon = ({ winner }: GroupFindings): boolean => winner !== null;
  return [
    groups.some((group) => beatsOtherSolvers(group) && !isWon(group)) &&
      `In ${where(beatsOtherSolvers)} the best beats the other solvers.`,
    groups.some(isWon) && `In ${where(isWon)} the best beats all its rivals.`,
    groups.some(isOpen) && `In ${where(isOpen)} some rival is not told apart from the best.`,
    groups.some(isUnconfirmed) && `In ${where(isUnconfirmed)} the best is unconfirmed.`,
  ];
}
