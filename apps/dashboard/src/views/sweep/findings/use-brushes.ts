import type { ParallelAxis } from "@sweeplab/reporter/charts";
import { useMemo, useState } from "preact/hooks";
import { address, navigate, useSearch, withQuery } from "../../../address.ts";
import { type Brush, type Brushed, keyOf, readBrush, wordsOf } from "./brushes.ts";

export interface Brushing {
  brushed: Brushed[];
  /** Only a change that `isFinal` goes into the address, since browsers limit how often that may change. */
  set(axes: readonly ParallelAxis[], brush: Brush | undefined, isFinal?: boolean): void;
}

/** Brushes live in the address, so that they outlast a reload and Back, and can be sent to someone. */
export function useBrushes(solver: string, axes: readonly ParallelAxis[]): Brushing {
  const inAddress = useSearch();
  const [dragged, setDragged] = useState<URLSearchParams>();
  const search = dragged ?? inAddress;
  const brushed = useMemo(
    () =>
      axes.flatMap((axis) => {
        const brush = readBrush(axis, search.getAll(keyOf(solver, axis)));
        return brush ? [{ axis, brush }] : [];
      }),
    [solver, axes, search],
  );
  return {
    brushed,
    set(changed, brush, isFinal = true) {
      const next = new URLSearchParams(address.value.search);
      for (const key of changed.map((axis) => keyOf(solver, axis))) {
        next.delete(key);
        for (const word of brush ? wordsOf(brush) : []) next.append(key, word);
      }
      setDragged(isFinal ? undefined : next);
      if (isFinal) navigate(withQuery(location.hash.split("?")[0]!, next), { replace: true });
    },
  };
}
