import type { Random } from "@sweeplab/core";

/** A feed-forward network: one layer of tanh units, and one linear output. */
export class Network {
  /** A row per hidden unit: a weight per input, its bias, then its weight in the output. The output's bias is last. */
  readonly weights: Float64Array;
  private readonly activations: Float64Array;
  private readonly slopes: Float64Array;
  private readonly velocity: Float64Array;

  /** The output starts at 0 for every input. */
  constructor(inputs: number, hidden: number, random: Random) {
    const row = inputs + 2;
    const reach = 1 / Math.sqrt(inputs);
    this.weights = Float64Array.from({ length: hidden * row + 1 }, (_, index) =>
      index < hidden * row && index % row < inputs ? random.between(-reach, reach) : 0,
    );
    this.activations = new Float64Array(hidden);
    this.slopes = new Float64Array(this.weights.length);
    this.velocity = new Float64Array(this.weights.length);
  }

  predict(input: readonly number[]): number {
    const { weights, activations } = this;
    let output = weights[weights.length - 1]!;
    for (let unit = 0, index = 0; unit < activations.length; unit++, index += 2) {
      let total = 0;
      for (let feature = 0; feature < input.length; feature++) total += weights[index++]! * input[feature]!;
      activations[unit] = Math.tanh(total + weights[index]!);
      output += weights[index + 1]! * activations[unit]!;
    }
    return output;
  }

  /** Back-propagation: the slope of (prediction − target)² / 2 along each weight. The next call reuses the array. */
  gradient(input: readonly number[], target: number): Float64Array {
    const { weights, activations, slopes } = this;
    const error = this.predict(input) - target;
    for (let unit = 0, index = 0; unit < activations.length; unit++) {
      const activation = activations[unit]!;
      const unitError = error * weights[index + input.length + 1]! * (1 - activation * activation);
      for (let feature = 0; feature < input.length; feature++) slopes[index++] = unitError * input[feature]!;
      slopes[index++] = unitError;
      slopes[index++] = error * activation;
    }
    slopes[slopes.length - 1] = error;
    return slopes;
  }

  /** One step of gradient descent with momentum. */
  train(input: readonly number[], target: number, learningRate: number, momentum: number): void {
    const { weights, velocity } = this;
    const slopes = this.gradient(input, target);
    for (let index = 0; index < weights.length; index++) {
      velocity[index] = momentum * velocity[index]! - learningRate * slopes[index]!;
      weights[index]! += velocity[index]!;
    }
  }
}
