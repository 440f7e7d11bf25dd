import { defineSolver, type Evaluator, type SolverContext } from "@sweeplab/scheduling";
import { type Genes, randomAssignment } from "./operators/draws.ts";
import { ONE_MACHINE } from "./operators/no-effect.ts";
import { ORDER_BY_RULE, ruleOrder } from "./operators/ordering.ts";
import { Redrawer } from "./operators/redraw.ts";
import { Spread } from "./operators/spread.ts";

export const mqhoa = defineSolver({
  name: "mqhoa",
  description: "Multi-scale quantum harmonic oscillator algorithm: Gaussian redraws at a falling scale",
  details: [
    "Every gene of every schedule is redrawn from a normal distribution around it, and the better schedule stays. Once the spread of the population settles, the best schedule overwrites the worst, until the spread is within the scale. Then the scale falls.",
    "The defaults of lambda and minScale are the paper's. It leaves three things open, and these choices are ours: draws are clamped to the machines, the spread is the largest standard deviation of any gene, and the population is 30.",
    ORDER_BY_RULE,
  ],
  parameters: {
    lambda: {
      type: "real",
      description: "What the scale is divided by at each step",
      default: 1.1,
      above: 1,
      tune: { min: 1.005, max: 2, log: true },
    },
    population: {
      type: "integer",
      description: "Schedules kept",
      default: 30,
      min: 1,
      max: 100_000,
      tune: { min: 2, max: 100, log: true },
    },
    minScale: {
      type: "real",
      description: "The scale, in machines, at which it stops",
      default: 1,
      above: 0,
      tune: { min: 0.1, max: 1, log: true },
    },
  },
  noEffect: [
    ONE_MACHINE,
    {
      parameters: ["lambda"],
      when: "minScale is at least the first scale, which is the number of machines less one",
      holds: ({ instance, fixed }) => Number(fixed.minScale) >= instance.machines - 1,
    },
  ],
  solve(context) {
    const { instance, params, random } = context;
    const redrawer = Redrawer.for(instance.tasks, instance.machines, random);
    const population = new Population(context, redrawer, params.population);
    let scale = instance.machines - 1;
    do {
      redrawer.setScale(scale);
      do {
        let before: number;
        do {
          before = population.spread.value;
          population.redraw();
        } while (Math.abs(population.spread.value - before) > scale);
        population.overwriteWorst();
      } while (population.spread.value > scale);
      scale /= params.lambda;
    } while (scale > params.minScale);
  },
});

/** Never changed, so that copies of a member can be one object. */
interface Member {
  readonly genes: Genes;
  readonly cost: number;
}

class Population {
  readonly spread: Spread;
  private readonly members: Member[];
  private readonly evaluator: Evaluator;
  private readonly order: Int32Array | undefined;

  constructor(
    { instance, objective, evaluator, random }: SolverContext,
    private readonly redrawer: Redrawer,
    size: number,
  ) {
    this.evaluator = evaluator;
    this.order = ruleOrder(instance, objective);
    const drawn = new Int32Array(instance.tasks);
    this.members = Array.from({ length: size }, () => {
      redrawer.child.set(randomAssignment(instance, random, drawn));
      return { genes: redrawer.child.slice(), cost: evaluator.score(redrawer.child, this.order) };
    });
    this.spread = new Spread(this.members.map(({ genes }) => genes));
  }

  redraw(): void {
    const { members, evaluator, redrawer } = this;
    evaluator.iterate();
    for (let index = 0; index < members.length; index++) {
      const member = members[index]!;
      redrawer.redraw(member.genes);
      const cost = evaluator.score(redrawer.child, this.order);
      if (cost < member.cost) this.replace(index, { genes: redrawer.child.slice(), cost });
    }
  }

  /** Passes over copies of the best, or a population of equal costs would never draw together. */
  overwriteWorst(): void {
    const { members } = this;
    const best = members.reduce((a, b) => (b.cost < a.cost ? b : a));
    const worst = members.reduce((a, b) => (b !== best && b.cost >= a.cost ? b : a), best);
    if (worst !== best) this.replace(members.indexOf(worst), best);
  }

  private replace(index: number, member: Member): void {
    this.spread.replace(this.members[index]!.genes, member.genes);
    this.members[index] = member;
  }
}
