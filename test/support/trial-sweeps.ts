// Sweeps whose results are known, for the tests of the table of trials.

/** Would end a quoted name or a JSON path, if it were written into one. */
export const ODD_NAME = `it's "a.b" c`;

const SOLVER = `import { writeFileSync } from "node:fs";
export default async ({ params, seed, report, folder }) => {
  console.log("training at", params.rate);
  if (params.rate === 0.3 && params.optimizer === "adam") throw new Error("out of memory");
  const loss = params.rate * 100 + seed + (params.momentum ?? 0);
  for (const step of [1, 2, 3]) await report({ loss: loss + 3 - step });
  writeFileSync(folder + "/model.txt", "model of " + loss);
  return { loss, gap: 12.5 * seed, seed: -seed, [${JSON.stringify(ODD_NAME)}]: 1234567.891 * seed, note: params.optimizer + "!" };
};`;

/** 3 rates × 3 optimizers (sgd has two momenta) × 3 shapes × 2 seeds: 54 trials, of which 6 fail. */
const GRID = `problem: custom
objective: { minimize: loss }
seeds: 2
solvers:
  - name: net
    module: net.mjs
    steps: 3
    keep: [model.txt]
    params:
      rate: [0.1, 0.2, 0.3]
      optimizer: [adam, sgd]
      momentum: { choices: [0.5, 0.9], when: "optimizer == 'sgd'" }
      ${JSON.stringify(ODD_NAME)}: [null, [64, 64], "null"]
      status: mine
`;

export const TRIAL_SWEEPS = {
  "net.mjs": SOLVER,
  "grid.yaml": GRID,
  // The same trials under other names.
  "twin.yaml": GRID.replace("name: net", "name: other"),
};
