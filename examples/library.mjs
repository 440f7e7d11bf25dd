// Runs a sweep and reads its results from a script: node library.mjs
import { query, renderReport, reportSweep, runSweep } from "sweeplab";

const summary = await runSweep({
  name: "from-a-script",
  seeds: 5,
  instances: [
    { generate: "cloud", tasks: [20, 40], mips: [500, 1200, 2800], length: { min: 1000, max: 4000 }, count: 4 },
  ],
  solvers: [{ solver: "min-min" }, { solver: "sa" }],
});
console.log(`ran ${summary.ran} of ${summary.planned} trials`);
console.table(await query("SELECT solver, tasks, avg(gap) AS gap FROM results GROUP BY 1, 2"));
console.log(await renderReport(await reportSweep(summary.sweep), "text"));
