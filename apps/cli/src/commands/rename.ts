import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { tell } from "../terminal/tell.ts";

export default async function rename(sweep: string, name: string, flags: BackendFlags): Promise<void> {
  await (await backendFor(flags)).rename(sweep, name);
  tell(`renamed "${sweep}" to "${name}"; to run it further, give its sweep file name: ${JSON.stringify(name)}`);
}
