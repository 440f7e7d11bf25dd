/** Precedence, as parallel arrays with one item per edge. The graph has no cycle and no edge twice. */
export interface Edges {
  readonly from: Int32Array;
  readonly to: Int32Array;
  /** Seconds, paid only between different machines. */
  readonly cost: Float64Array;
}

/** A machine's true speed over time, as a share of its advertised speed. */
export interface BackgroundLoad {
  /** Seconds at which the share changes, ascending from 0. The last share holds for ever. */
  readonly from: Float64Array;
  /** In (0, 1]. */
  readonly share: Float64Array;
}

/** Tasks to place on machines. An optional field is absent when every value would be its default. */
export interface Instance {
  readonly tasks: number;
  readonly machines: number;
  /** Seconds at advertised speed: `times[task * machines + machine]`. Finite, and at least 0. */
  readonly times: Float64Array;
  /** Present when `times` is length / mips. */
  readonly speeds?: { readonly length: Float64Array; readonly mips: Float64Array };
  readonly edges?: Edges;
  /** Per task: the earliest start in seconds. Default 0. */
  readonly release?: Float64Array;
  /** Per task: higher is more urgent, and weighs more in `weighted_completion`. Default 1. */
  readonly priority?: Float64Array;
  /** Per machine: money per busy second. Default 0. */
  readonly price?: Float64Array;
  /** Per machine: watts. Default 0. */
  readonly busyPower?: Float64Array;
  readonly idlePower?: Float64Array;
  /** Per machine: its site, numbered from 0 in order of first appearance. Default: all in one. */
  readonly site?: Int32Array;
  /** Per machine. Default: always at advertised speed. */
  readonly load?: readonly BackgroundLoad[];
  /** For display. Default: the index. */
  readonly taskIds?: readonly string[];
  readonly machineIds?: readonly string[];
}

/** Where each task runs. A machine runs one task at a time, each as early as it can, without interruption. */
export interface Schedule {
  /** A zero-based machine per task. */
  assignment: ArrayLike<number>;
  /** Every task once, parents first: each machine takes its tasks in this order. Default: instance order, parents first. */
  order?: ArrayLike<number>;
}
