import { describeBudget, describeGroup, extentsOf } from "@sweeplab/core";
import type { Figure, FrontPlot } from "../figures/figure.ts";
import { thinned } from "../figures/thinned.ts";
import { counted } from "../wording/numbers.ts";
import type { FrontAnalysis, FrontFindings, ObjectiveValues } from "./front.ts";
import type { Placed } from "./points.ts";

const MAX_POINTS = { front: 1000, others: 1500 };
const MAX_GROUP_FIGURES = 12;

/** Configurations are drawn up to this many times the front's extent beyond it. Worse ones would squash it into a corner. */
const MAX_DISTANCE = 2;

type Pair = readonly [x: number, y: number];

/** The first of `analyses` is over all instances, and gets a figure for each pair of objectives. Groups get one each. */
export function frontFigures(findings: FrontFindings, analyses: readonly FrontAnalysis[]): Figure[] {
  const indexes = [...findings.objectives.keys()];
  const pairs = indexes.flatMap((x) => indexes.slice(x + 1).map((y): Pair => [x, y]));
  return analyses
    .slice(0, 1 + MAX_GROUP_FIGURES)
    .filter(({ members }) => members.length > 0)
    .flatMap((one) => (one.front.group ? pairs.slice(0, 1) : pairs).map((pair) => figureOf(findings, one, pair)));
}

function figureOf(findings: FrontFindings, { front, placed, members }: FrontAnalysis, pair: Pair): Figure {
  const { objectives, average, smallerBudgets } = findings;
  const [x, y] = [objectives[pair[0]]!, objectives[pair[1]]!];
  const isWhole = objectives.length === 2;
  const names = [...new Set([...findings.solvers, ...front.solvers].map(({ solver }) => solver))];
  const at = (values: ObjectiveValues) => ({ x: values[x.name]!, y: values[y.name]! });
  const dotOf = ({ configuration, values }: Placed) => ({
    name: configuration.name,
    configuration: configuration.id,
    solver: names.indexOf(configuration.solver),
    x: values[pair[0]]!,
    y: values[pair[1]]!,
  });

  const limits = extentsOf(members.map(({ costs }) => costs)).map(
    ({ low, high }) => high + MAX_DISTANCE * (high - low || Infinity),
  );
  const onFront = new Set(members);
  const others = placed.filter((one) => !onFront.has(one));
  const near = others.filter(({ costs }) => pair.every((objective) => costs[objective]! <= limits[objective]!));
  const all = members.map((member, index): FrontPlot["front"][number] => {
    const { rerun } = front.points[index]!;
    return { ...dotOf(member), rerun: rerun?.freshSeeds ? at(rerun.freshSeeds) : null, isLost: rerun?.held === false };
  });
  const kept = new Set([all[0], ...thinned(all, MAX_POINTS.front), all.at(-1)]);
  const drawn = all.filter((dot) => kept.has(dot) || dot.rerun);

  const place = front.group ? ` for ${describeGroup(front.group)}` : "";
  const caption = [
    `A point per configuration${front.instances > 1 ? `: its ${average}s over ${counted(front.instances, "instance")}` : ""}.`,
    smallerBudgets.length > 0 && `With ${describeBudget(front.budget)}.`,
    isWhole
      ? "Outlined points are the front. The shaded area is its hypervolume, up to the reference point (+)."
      : `Outlined points are the front of all ${objectives.length} objectives, so some look dominated in these two.`,
    drawn.some(({ rerun }) => rerun) && "A line leads from a point to a ring where it lay on fresh seeds.",
    drawn.some(({ isLost }) => isLost) && "Those that did not hold are crossed out.",
    near.length < others.length &&
      `It leaves out ${counted(others.length - near.length, "configuration")} far behind the front.`,
  ];
  return {
    kind: "front",
    id: `front${isWhole ? "" : ` ${x.name} ${y.name}`}${place}`,
    title: `The front${place}: ${x.name} and ${y.name}`,
    caption: caption.filter(Boolean).join(" "),
    behind: { stage: "search", group: front.group ?? undefined },
    x,
    y,
    solvers: names.map((name, colour) => ({ name, colour })),
    front: drawn,
    others: thinned(near, MAX_POINTS.others).map(dotOf),
    reference: isWhole ? at(front.reference!) : null,
  };
}
