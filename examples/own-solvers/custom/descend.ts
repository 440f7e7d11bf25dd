import type { CustomAnswer, CustomContext } from "sweeplab";

/** Gradient descent on a bowl that is as many times steeper in y than in x as the instance says. */
export default ({ params, instance, random }: CustomContext<{ rate: number }>): CustomAnswer => {
  const steepness = Number(instance);
  let [x, y] = [random.normal(), random.normal()];
  for (let step = 0; step < 50; step++) [x, y] = [x - params.rate * x, y - params.rate * steepness * y];
  return { loss: (x * x + steepness * y * y) / 2, distance: Math.hypot(x, y) };
};
