import type { NamedObjective } from "@sweeplab/core";
import { extentOf } from "../figures/extent.ts";
import { hasFailed, type Results, signOf } from "../results/results.ts";
import { counted, listed, significant, whole } from "../wording/numbers.ts";
import type { Front, FrontFindings, FrontPoint, ObjectiveValues } from "./front.ts";

/** "accuracy 0.93 and size 12" */
const describeValues = (objectives: readonly NamedObjective[], values: ObjectiveValues): string =>
  listed(
    objectives.map(({ name }) => `${name} ${significant(values[name]!)}`),
    objectives.length,
  );

/** A product of several objectives soon has more digits than can be read. */
export function volumeText({ isHypervolumeExact }: Front, volume: number): string {
  const digits = isHypervolumeExact ? 4 : 2;
  const text = volume < 1e7 ? significant(volume, digits) : volume.toExponential(digits - 1);
  return isHypervolumeExact ? text : `about ${text}`;
}

/** "0.81 to 0.93": what one objective spans among some points. Null without any. */
export function spanText(points: readonly FrontPoint[], objective: string): string | null {
  const ends = extentOf(points.map(({ objectives }) => objectives[objective]!));
  return points.length === 0 ? null : [...new Set(ends.map((end) => significant(end)))].join(" to ");
}

/** The lead, and then its details. */
export function frontAnswer(findings: FrontFindings, front: Front): string[] {
  const { objectives, isReferenceGiven } = findings;
  const { points, configurations, reference, hypervolume } = front;
  if (!reference) return ["There is no front: no configuration has run on every instance without a failure."];
  const goals = listed(
    objectives.map(({ name, direction }) => `${direction === "maximize" ? "higher" : "lower"} ${name}`),
    objectives.length,
  );
  const compared = counted(configurations.compared, "configuration");
  const isTradeOff = points.some((point) =>
    objectives.some(({ name }) => point.objectives[name] !== points[0]!.objectives[name]),
  );
  const lead = isTradeOff
    ? `${whole(points.length)} of ${compared} are on the front of ${goals}. None of them is best by every objective, so choose by what each is worth to you.`
    : `No trade-off showed between ${goals}: of ${compared}, none did better by any objective than ${listed(points.map(({ name }) => name))}, with ${describeValues(objectives, points[0]!.objectives)}.`;
  const origin = isReferenceGiven ? "as given" : "a little beyond its worst values";
  return [
    lead,
    ...(isTradeOff ? objectives.map((objective) => describeEnd(objectives, objective, points)) : []),
    `Its hypervolume is ${volumeText(front, hypervolume)}, against the reference point of ${describeValues(objectives, reference)} (${origin}).`,
    describeReruns(findings, front),
  ];
}

function describeEnd(
  objectives: readonly NamedObjective[],
  { name, direction }: NamedObjective,
  points: readonly FrontPoint[],
): string {
  const sign = signOf({ direction });
  const end = points.reduce((best, point) =>
    sign * point.objectives[name]! < sign * best.objectives[name]! ? point : best,
  );
  return `The end with the ${sign < 0 ? "highest" : "lowest"} ${name} is ${end.name}: ${describeValues(objectives, end.objectives)}.`;
}

function describeReruns({ groups }: FrontFindings, front: Front): string {
  const { points, rerunHypervolume } = front;
  if (!rerunHypervolume) {
    return groups.some((group) => group.rerunHypervolume)
      ? "Each group's own front was rerun, and this one was not."
      : "It is as observed, and unconfirmed: with noise, some are on it by luck. `sweeplab confirm` reruns it on fresh seeds.";
  }
  const reruns = points.filter(({ rerun }) => rerun);
  const lost = reruns.filter(({ rerun }) => !rerun!.held).map(({ name }) => name);
  const who =
    reruns.length === points.length ? "The front was" : `${whole(reruns.length)} of them, spread along it, were`;
  const where = reruns.some(({ rerun }) => rerun!.heldOut) ? "fresh seeds and held-out instances" : "fresh seeds";
  const outcome =
    lost.length === 0 ? "all held" : `${whole(reruns.length - lost.length)} held; ${listed(lost, 2)} did not`;
  const [before, after] = [rerunHypervolume.search, rerunHypervolume.freshSeeds].map((one) => volumeText(front, one));
  return `${who} rerun on ${where}, and ${outcome}. Their hypervolume was ${before} in the search, and ${after} on fresh seeds.`;
}

export function frontCaveats({ caveats, search }: Results, front: FrontFindings): string[] {
  const failed = search.filter(hasFailed).length;
  const { ran, compared, failed: ownFailed } = front.configurations;
  const partial = ran - compared - ownFailed;
  const outside = front.points.filter(({ objectives: values }) =>
    front.objectives.some(
      ({ name, direction }) => (values[name]! - front.reference![name]!) * signOf({ direction }) >= 0,
    ),
  );
  return [
    ...caveats,
    failed > 0 && `A failed trial keeps ${counted(failed, "configuration")} off the front.`,
    partial > 0 &&
      `The front leaves out ${counted(partial, "configuration")} that ran on only some instances or seeds.`,
    outside.length > 0 &&
      `The hypervolume leaves out ${counted(outside.length, "point")} of the front that ${outside.length === 1 ? "is" : "are"} no better than the reference point by some objective.`,
  ].filter((caveat) => typeof caveat === "string");
}

export function frontMethods({ average, points, groups }: FrontFindings): string {
  const wasRerun = [points, ...groups.map((group) => group.points)].some((some) => some.some(({ rerun }) => rerun));
  return [
    `Each objective was averaged over seeds, and then over instances by the ${average}.`,
    "One configuration dominates another if it is no worse by any objective, and better by one.",
    "The front is those that none dominates, among those that ran on every instance without a failure.",
    "Its hypervolume is the volume that it dominates, up to the reference point, in the objectives' own units.",
    wasRerun && "A point held if, when rerun on fresh seeds, it had no failure and no other rerun dominated it.",
    "These are comparisons of means, without tests.",
  ]
    .filter(Boolean)
    .join(" ");
}
