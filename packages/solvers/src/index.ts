import type { SchedulingSolver } from "@sweeplab/scheduling";
import { auto } from "./auto/auto.ts";
import { bp } from "./bp.ts";
import { cpop } from "./cpop.ts";
import { fcfs } from "./fcfs.ts";
import { ga } from "./ga.ts";
import { heft } from "./heft.ts";
import { iga } from "./iga.ts";
import { maxMin } from "./max-min.ts";
import { mct } from "./mct.ts";
import { met } from "./met.ts";
import { minMin } from "./min-min.ts";
import { mqhoa } from "./mqhoa.ts";
import { mqhoaPlus } from "./mqhoa-plus.ts";
import { olb } from "./olb.ts";
import { priority } from "./priority.ts";
import { pso } from "./pso.ts";
import { random } from "./random.ts";
import { sa } from "./sa.ts";
import { saiga } from "./saiga.ts";
import { sufferage } from "./sufferage.ts";

/** Every built-in solver, in the order in which they are listed. */
export const solvers: readonly SchedulingSolver[] = [
  auto,
  // Rules
  fcfs,
  olb,
  met,
  mct,
  minMin,
  maxMin,
  sufferage,
  heft,
  cpop,
  // Online policies
  priority,
  bp,
  // Metaheuristics
  random,
  mqhoa,
  mqhoaPlus,
  pso,
  ga,
  iga,
  sa,
  saiga,
];
export { type ContractCase, solverContract } from "./testing/contract.ts";
