import type * as Plot from "@observablehq/plot";
import type { Dot, Sourced } from "../figures/figure.ts";
import type { TrialSet } from "../figures/trial-set.ts";

/** Gives the address of some trials. `label` says in words which they are. */
export type AddressOf = (trials: TrialSet, label: string) => string;

/** Makes marks lead to their trials. A report has nowhere to lead, and so no `addressOf`. */
export class Links {
  constructor(
    private readonly addressOf?: AddressOf,
    private readonly scope: TrialSet = {},
  ) {}

  /** For the marks of a figure or panel. */
  within({ behind }: Sourced): Links {
    return new Links(this.addressOf, { ...this.scope, ...behind });
  }

  /** The options that make each item of a mark a link. Its label is also its tooltip, and what a screen reader says. */
  to<Item>(
    trialsOf: (item: Item) => TrialSet | undefined,
    labelOf: (item: Item) => string,
  ): Pick<Plot.MarkOptions, "href" | "title"> {
    const { addressOf, scope } = this;
    if (!addressOf) return {};
    const href = (item: Item): string => addressOf({ ...scope, ...trialsOf(item) }, labelOf(item));
    return { href, title: labelOf };
  }

  toOwn<Item extends Sourced>(labelOf: (item: Item) => string): ReturnType<Links["to"]> {
    return this.to<Item>(({ behind }) => behind, labelOf);
  }

  toConfiguration<Item extends Dot>(labelOf: (item: Item) => string): ReturnType<Links["to"]> {
    return this.to<Item>(({ configuration }) => ({ configurations: [configuration] }), labelOf);
  }
}
