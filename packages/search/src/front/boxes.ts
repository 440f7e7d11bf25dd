import type { Costs } from "@sweeplab/core";

/** The costs from `low` up to `high` in each objective. */
export interface Box {
  low: Costs;
  high: Costs;
}

/**
 * Boxes that do not overlap, and together hold all costs below `reference` that no point dominates. Their number grows
 * quickly with the objectives, so once there are `limit` the remaining points are disregarded.
 */
export function undominatedBoxes(points: readonly Costs[], reference: Costs, limit: number): Box[] {
  let boxes: Box[] = [{ low: reference.map(() => -Infinity), high: reference }];
  for (const point of points) {
    if (boxes.length >= limit) break;
    boxes = boxes.flatMap((box) => outside(box, point));
  }
  return boxes;
}

/**
 * The parts of a box that a point does not dominate: for each objective, what lies below it there and in none before.
 */
function outside(box: Box, point: Costs): Box[] {
  if (point.some((cost, objective) => cost >= box.high[objective]!)) return [box];
  const parts: Box[] = [];
  let { low } = box;
  for (const [objective, cost] of point.entries()) {
    if (cost <= low[objective]!) continue;
    parts.push({ low, high: box.high.with(objective, cost) });
    low = low.with(objective, cost);
  }
  return parts;
}
