import { type Budget, type ParameterValue, type Params, plainValue, textOf } from "@sweeplab/core";
import { type Condition, type Feature, findRules, meets } from "@sweeplab/stats/rules";

/** Where failures of one cause happen. The rates leave out trials that failed in other ways. */
export interface FailurePredictor {
  /** Such as "rate ≥ 0.5 and mode = fast, or instance = big". */
  when: string;
  /** The share of trials that fail this way there, and elsewhere. */
  rate: number;
  rateElsewhere: number;
}

export interface TrialFacts {
  configuration: number;
  params: Params;
  budget: Budget;
  instance: { name: string; group: string | null; features: Record<string, number> | null };
  seed: number;
  /** In a sampled search. */
  position: number | null;
  failed: boolean;
  /** How many trials it stands for. */
  weight: number;
}

/** A setting with up to this many values was tried at each of them on purpose. */
const MAX_DISCRETE = 12;
/** A search's trials are also compared within runs of positions, so that a passing fault is not blamed on what was tried then. */
const STRETCHES = { count: 30, least: 12 };

type Setting = ParameterValue | undefined;

interface Column extends Feature {
  name: string;
  values: ParameterValue[];
}

/** Gives a function that finds the predictor for those of `trials` that `hasCause` marks. */
export function explainFailures(
  trials: readonly TrialFacts[],
): (hasCause: readonly boolean[]) => FailurePredictor | null {
  const columns = columnsOf(trials);
  const hasSuccess = trials.some(({ failed }) => !failed);
  return (hasCause) => {
    // A trial that failed in another way first might have failed in this way too.
    const cases = [...trials.keys()].filter((index) => hasCause[index] || !trials[index]!.failed || !hasSuccess);
    const rules = findRules(columns, cases, (index) => hasCause[index]!);
    if (rules.length === 0) return null;
    const rateWhere = (isInside: boolean): number => {
      const own = cases.filter((index) => rules.some((rule) => meets(columns, rule, index)) === isInside);
      const weigh = (indexes: number[]): number => indexes.reduce((total, index) => total + trials[index]!.weight, 0);
      return weigh(own.filter((index) => hasCause[index])) / weigh(own) || 0;
    };
    const describeRule = (rule: readonly Condition[]): string => {
      const texts = rule
        .toSorted((a, b) => a.feature - b.feature || a.level - b.level)
        .map((condition) => {
          const others = rule.filter((other) => other !== condition);
          const meetingOthers = cases.filter((index) => meets(columns, others, index));
          return describe(condition, columns, meetingOthers);
        });
      return texts.join(" and ");
    };
    return { when: rules.map(describeRule).join(", or "), rate: rateWhere(true), rateElsewhere: rateWhere(false) };
  };
}

function columnsOf(trials: readonly TrialFacts[]): Column[] {
  const numbered = (keyOf: (trial: TrialFacts) => unknown): number[] => {
    const numbers = new Map<unknown, number>();
    return trials.map(keyOf).map((key) => numbers.get(key) ?? numbers.set(key, numbers.size).get(key)!);
  };
  const namesIn = (recordOf: (trial: TrialFacts) => object | null): string[] => [
    ...new Set(trials.flatMap((trial) => Object.keys(recordOf(trial) ?? {}))),
  ];
  const last = trials.reduce((most, { position }) => Math.max(most, position ?? 0), 0);
  const stretch = Math.max(STRETCHES.least, last / STRETCHES.count);
  // A race gives its later instances and seeds to the leaders only, whose settings must not be blamed for those.
  const strata =
    last === 0
      ? []
      : [
          numbered(({ instance, seed }) => `${seed} ${instance.name}`),
          numbered(({ position }) => Math.floor((position ?? -1) / stretch)),
        ];
  const ofConfiguration = { units: trials.map(({ configuration }) => configuration), strata };
  const ofInstance = { units: numbered(({ instance }) => instance), strata: [] };
  const column = (
    name: string,
    settingOf: (trial: TrialFacts) => Setting,
    owner: Pick<Feature, "units" | "strata">,
  ): Column[] => {
    const settings = trials.map(settingOf);
    const values = [...new Set(settings)].filter((value) => value !== undefined);
    const ordered = values.every((value) => typeof plainValue(value) === "number");
    if (ordered) values.sort((a, b) => Number(plainValue(a)) - Number(plainValue(b)));
    const levelOf = new Map<Setting, number>(values.map((value, level) => [value, level]));
    const levels = settings.map((setting) => levelOf.get(setting) ?? -1);
    return values.length < 2
      ? []
      : [{ ...owner, name, values, levels, ordered, discrete: !ordered || values.length <= MAX_DISCRETE }];
  };
  return [
    ...namesIn(({ params }) => params).flatMap((name) => column(name, ({ params }) => params[name], ofConfiguration)),
    ...(["evaluations", "seconds"] as const).flatMap((limit) =>
      column(`the budget's ${limit}`, ({ budget }) => budget[limit], ofConfiguration),
    ),
    ...namesIn(({ instance }) => instance.features).flatMap((name) =>
      column(name, ({ instance }) => instance.features?.[name], ofInstance),
    ),
    ...column("group", ({ instance }) => instance.group ?? undefined, ofInstance),
    ...column("instance", ({ instance }) => instance.name, ofInstance),
  ];
}

/** `cases` meet the rule's other conditions. */
function describe(
  { feature, relation, level }: Condition,
  columns: readonly Column[],
  cases: readonly number[],
): string {
  const { name, values, levels, discrete } = columns[feature]!;
  const value = plainValue(values[level]);
  const outside = cases
    .map((index) => levels[index]!)
    .filter((own) => own >= 0 && (relation === "≥" ? own < level : own > level));
  if (relation === "=" || discrete || outside.length === 0) return `${name} ${relation} ${textOf(values[level]!)}`;
  const nearest = relation === "≥" ? Math.max(...outside) : Math.min(...outside);
  const other = Number(plainValue(values[nearest]));
  const limit = roundestBetween(Number(value), other);
  return `${name} ${limit !== other ? relation : relation === "≥" ? ">" : "<"} ${limit}`;
}

/** The number with the fewest digits from `value` to `other`. Any of them fits the trials. */
function roundestBetween(value: number, other: number): number {
  if (Number.isInteger(value) && Number.isInteger(other)) return value;
  const candidates = [
    0,
    ...Array.from({ length: 15 }, (_, index) => Number(((value + other) / 2).toPrecision(index + 1))),
  ];
  return candidates.find((one) => (one - value) * (other - one) >= 0) ?? value;
}
