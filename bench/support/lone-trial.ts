/** Run as a process of its own, so that its peak memory is one trial's: SOLVER 'GENERATOR ENTRY AS JSON'. */

import { generateInstances } from "@sweeplab/scheduling";
import { solvers } from "@sweeplab/solvers";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import { cpuSeconds } from "./stopwatch.ts";

const [name, entry] = process.argv.slice(2);
const { instance } = generateInstances(JSON.parse(entry!))[0]!;
const seconds = await cpuSeconds(() => trial(solvers.find((solver) => solver.name === name)!, instance));
console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
