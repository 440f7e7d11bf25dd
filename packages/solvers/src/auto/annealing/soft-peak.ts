/** A machine that ends this many widths before the last has no bearing on the result. */
const REMOTE = 20;

/**
 * How far a softened maximum of the machines' ends, width × log Σ exp(end / width), lies above the true one.
 * The makespan ignores all machines but the last; with this added, relieving one that is nearly last counts too.
 */
export function softExcess(ends: Float64Array, width: number): number {
  let peak = 0;
  for (let machine = 0; machine < ends.length; machine++) if (ends[machine]! > peak) peak = ends[machine]!;
  const sharpness = 1 / width;
  let total = 0;
  for (let machine = 0; machine < ends.length; machine++) {
    const lead = (peak - ends[machine]!) * sharpness;
    if (lead < REMOTE) total += decay(lead);
  }
  return width * Math.log(total);
}

/** Near enough to exp(−lead), at a fraction of its price. */
function decay(lead: number): number {
  let value = 1 - lead / 32;
  value *= value;
  value *= value;
  value *= value;
  value *= value;
  return value * value;
}
