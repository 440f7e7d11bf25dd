import { expect, it } from "vitest";
import { variablesOf } from "./variables.ts";

it.each([
  [{ "A=B": "1" }, "cannot name a variable"],
  [{ "1A": "1" }, "cannot name a variable"],
  [{ CUDA_VISIBLE_DEVICES: "0" }, "gpus: 1"],
  [{ SWEEPLAB_DB: "x" }, "sets SWEEPLAB_DB itself"],
  [{ PATH: "/opt/bin:$PATH" }, "write out the whole value"],
])("refuses %j", (env, complaint) => expect(() => variablesOf({ env })).toThrow(complaint));
