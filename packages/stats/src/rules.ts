// Finds plain conditions, such as "x ≥ 3 and mode = a", under which an event happens. It imports nothing, so that
// the store can use it without loading the statistical libraries.

/** A property of the cases. */
export interface Feature {
  /** Each case's level, counted from 0; negative where it has none. */
  levels: ArrayLike<number>;
  /** Whether the levels lie on a line. */
  ordered: boolean;
  /** Whether there are so few levels that each was chosen to be tried. */
  discrete: boolean;
  /** Cases with the same unit, such as a configuration, have the same level, and are not independent evidence. */
  units: ArrayLike<number>;
  /** Groupings of the cases within each of which a condition must still hold, since they might explain it instead. */
  strata: readonly ArrayLike<number>[];
}

export interface Condition {
  feature: number;
  relation: "=" | "≥" | "≤";
  level: number;
}

/** Conditions that hold together. */
export type Rule = Condition[];

const MAX_RULES = 3;
const MAX_CONDITIONS = 3;
const NEARLY_ALL = 0.9;
/** Among this many units, a rule may name single ones that always have the event. */
const MAX_LISTED = 12;
/** The chance of finding a condition for events that strike at random. */
const FALSE_ALARMS = 0.01;
/** A rule must make the event at least this many times as likely. */
const MIN_RISK_RATIO = 2;
/** In standard errors: the excess of events that must remain within strata. */
const MIN_STRATIFIED_EXCESS = 3;

export function meets(features: readonly Feature[], rule: Rule, index: number): boolean {
  return rule.every(({ feature, relation, level }) => {
    const own = features[feature]!.levels[index]!;
    return relation === "=" ? own === level : own >= 0 && (relation === "≥" ? own >= level : own <= level);
  });
}

/** Rules, any of which predicts that `happened` among `cases`. None, unless chance is ruled out. */
export function findRules(
  features: readonly Feature[],
  cases: readonly number[],
  happened: (index: number) => boolean,
): Rule[] {
  const search = new RuleSearch(features, happened);
  const rules: Rule[] = [];
  for (let left = cases; rules.length < MAX_RULES; ) {
    const rule = search.grow(left);
    if (rule.length === 0) break;
    rules.push(rule);
    left = left.filter((index) => !meets(features, rule, index));
  }
  return rules;
}

interface Count {
  events: number;
  total: number;
}

const entropy = ({ events, total }: Count): number =>
  events <= 0 || events >= total
    ? 0
    : -events * Math.log(events / total) - (total - events) * Math.log(1 - events / total);

/** The log-likelihood ratio for a higher rate `inside` than in the rest of `all`. The p-value is about e to minus this. */
function evidence(inside: Count, all: Count): number {
  const outside = { events: all.events - inside.events, total: all.total - inside.total };
  return inside.events * outside.total > outside.events * inside.total
    ? entropy(all) - entropy(inside) - entropy(outside)
    : 0;
}

class RuleSearch {
  constructor(
    private readonly features: readonly Feature[],
    private readonly happened: (index: number) => boolean,
  ) {}

  /** Adds the best condition again and again, and then drops those that the others make needless. */
  grow(cases: readonly number[]): Rule {
    let rule: Rule = [];
    while (rule.length < MAX_CONDITIONS) {
      const best = this.bestCondition(this.within(rule, cases));
      if (!best) break;
      rule.push(best);
    }
    for (;;) {
      const needless = rule.findLastIndex(
        (condition, at) => !this.isSupported(condition, rule, this.within(rule.toSpliced(at, 1), cases), cases),
      );
      if (needless < 0) break;
      rule = rule.toSpliced(needless, 1);
    }
    const [inside, all] = [this.count(this.within(rule, cases)), this.count(cases)];
    const doublesEvents =
      inside.events * (all.total - inside.total) >= MIN_RISK_RATIO * (all.events - inside.events) * inside.total;
    // Where most cases have the event anyway, its rate cannot double, but that of escaping it can halve.
    const halvesEscapes =
      (all.total - inside.total - all.events + inside.events) * inside.total >=
      MIN_RISK_RATIO * (inside.total - inside.events) * (all.total - inside.total);
    return doublesEvents || halvesEscapes ? rule : [];
  }

  private bestCondition(cases: readonly number[]): Condition | undefined {
    const all = this.count(cases);
    let best: { condition: Condition; score: number } | undefined;
    for (const [feature, { levels, ordered, discrete }] of this.features.entries()) {
      const counts: Count[] = [];
      for (const index of cases) {
        if (levels[index]! < 0) continue;
        counts[levels[index]!] ??= { events: 0, total: 0 };
        const count = counts[levels[index]!]!;
        count.total++;
        count.events += Number(this.happened(index));
      }
      const present = Object.keys(counts).map(Number);
      const relations: Condition["relation"][] = discrete || !ordered ? ["="] : [];
      if (ordered) relations.push("≥", "≤");
      // A feature with many levels has more chances to look good.
      const penalty = Math.log(present.length);
      for (const relation of relations) {
        let inside = { events: 0, total: 0 };
        for (const level of relation === "≥" ? present.toReversed() : present) {
          const { events, total } = counts[level]!;
          inside =
            relation === "=" ? { events, total } : { events: inside.events + events, total: inside.total + total };
          const gain = evidence(inside, all);
          if (gain > 0 && (!best || gain - penalty > best.score + 1e-9))
            best = { condition: { feature, relation, level }, score: gain - penalty };
        }
      }
    }
    return best?.condition;
  }

  /** Whether a condition of `rule` matters among `cases`, which meet the others. `everywhere` are all that are left. */
  private isSupported(
    condition: Condition,
    rule: Rule,
    cases: readonly number[],
    everywhere: readonly number[],
  ): boolean {
    const { levels, discrete, units, strata } = this.features[condition.feature]!;
    const inside = this.within([condition], cases);
    // Neighbouring thresholds are nearly the same test, so an ordered feature counts as fewer tests than it has levels.
    const choices = new Set(cases.map((index) => levels[index])).size;
    const tests =
      this.features.length *
      (this.features[condition.feature]!.ordered ? Math.min(choices, 2 * Math.log2(choices)) : choices / 2);
    const needed = Math.log(Math.max(1, tests) / FALSE_ALARMS);
    if (evidence(this.count(inside), this.count(cases)) < needed) return false;
    const { events, total } = this.count(inside);
    // No stratum could split the cases this cleanly by accident.
    const isClean = events === total && events >= NEARLY_ALL * this.count(cases).events;
    if (!isClean && !strata.every((stratum) => this.excess(stratum, inside, cases) >= MIN_STRATIFIED_EXCESS))
      return false;
    // Many events in a few units are little evidence, unless the rule simply lists the settings that have them.
    const [hit, met] = [this.countUnits(units, inside), this.countUnits(units, cases)];
    if (
      evidence(hit, met) >= needed ||
      evidence(this.countShares(units, inside), this.countShares(units, cases)) >= needed
    )
      return true;
    const isListing = discrete && rule.every(({ feature }) => this.features[feature]!.discrete);
    const isAlone = events >= NEARLY_ALL * this.count(everywhere).events;
    return (
      isListing &&
      hit.events === hit.total &&
      (isAlone || (events === total && (hit.total > 2 || met.total <= MAX_LISTED)))
    );
  }

  /** How many standard errors more events lie `inside` than their strata suggest (Mantel and Haenszel 1959). */
  private excess(stratum: ArrayLike<number>, inside: readonly number[], cases: readonly number[]): number {
    const [own, all] = [this.countBy(stratum, inside), this.countBy(stratum, cases)];
    let [excess, variance] = [0, 0];
    for (const [key, { events, total }] of own) {
      const whole = all.get(key)!;
      if (whole.total === total) continue;
      const rate = whole.events / whole.total;
      excess += events - total * rate;
      variance += (total * rate * (1 - rate) * (whole.total - total)) / (whole.total - 1);
    }
    return variance > 0 ? excess / Math.sqrt(variance) : 0;
  }

  /** Counts units, and those among them that had the event. */
  private countUnits(units: ArrayLike<number>, cases: readonly number[]): Count {
    const counts = [...this.countBy(units, cases).values()];
    const events = counts.reduce((sum, { events }) => sum + Math.sign(events), 0);
    return { events, total: counts.length };
  }

  /** The same, but a unit counts by the share of its cases that had it. */
  private countShares(units: ArrayLike<number>, cases: readonly number[]): Count {
    const counts = [...this.countBy(units, cases).values()];
    return { events: counts.reduce((sum, { events, total }) => sum + events / total, 0), total: counts.length };
  }

  private countBy(keys: ArrayLike<number>, cases: readonly number[]): Map<number, Count> {
    const counts = new Map<number, Count>();
    for (const index of cases) {
      const count = counts.get(keys[index]!) ?? counts.set(keys[index]!, { events: 0, total: 0 }).get(keys[index]!)!;
      count.total++;
      count.events += Number(this.happened(index));
    }
    return counts;
  }

  private count(cases: readonly number[]): Count {
    return { events: cases.reduce((sum, index) => sum + Number(this.happened(index)), 0), total: cases.length };
  }

  private within(rule: Rule, cases: readonly number[]): number[] {
    return cases.filter((index) => meets(this.features, rule, index));
  }
}
