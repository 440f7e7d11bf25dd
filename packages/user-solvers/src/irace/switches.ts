import { type ParameterValue, type Params, withoutExponent } from "@sweeplab/core";
import type { IraceSpace } from "./parameters.ts";

/** A configuration as its runner gets it, such as "--algo probsat --cb 2.4". */
export function switchesOf(switches: IraceSpace["switches"], params: Params): string {
  return switches
    .flatMap(([name, label]) => (Object.hasOwn(params, name) ? label + switchValue(params[name]!) : []))
    .join(" ");
}

const switchValue = (value: ParameterValue): string =>
  typeof value === "number" && String(value).includes("e") ? withoutExponent(value) : String(value);
