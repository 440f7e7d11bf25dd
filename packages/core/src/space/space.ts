import type { ParameterValue, Params } from "../parameters.ts";
import { type Condition, parseCondition } from "./condition.ts";
import type { Dimension } from "./dimension.ts";

/** The configurations that a solver entry allows, as plain JSON data. */
export interface Space {
  /** Each comes after those that its `when` reads. */
  dimensions: Dimension[];
  forbid: string[];
}

/** A space's conditions, parsed once. */
export class SpaceRules {
  readonly conditions: readonly (Condition | undefined)[];
  private readonly forbidden: readonly Condition[];

  constructor(private readonly space: Space) {
    this.conditions = space.dimensions.map(({ when }) => (when === undefined ? undefined : parseCondition(when)));
    this.forbidden = space.forbid.map(parseCondition);
  }

  /** Whether the dimension at `index` is used, given values for those before it. */
  isActive(index: number, params: Params): boolean {
    return this.conditions[index]?.holds(params) ?? true;
  }

  isForbidden(params: Params): boolean {
    return this.forbidden.some((rule) => rule.holds(params));
  }

  /** The params that `choose` picks for each active dimension; undefined when they are forbidden. */
  assemble(choose: (dimension: Dimension, index: number) => ParameterValue): Params | undefined {
    const params: Params = {};
    this.space.dimensions.forEach((dimension, index) => {
      if (this.isActive(index, params)) params[dimension.name] = choose(dimension, index);
    });
    return this.isForbidden(params) ? undefined : params;
  }
}
