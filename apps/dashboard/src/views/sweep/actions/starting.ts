// The requests that start a stored sweep. Any of them can be refused because its stored results are in doubt.

import type { Sweep } from "@sweeplab/server/client";
import { doubtIn } from "../../../components/doubt-dialog.tsx";
import { api } from "../../../session.ts";

export type Start =
  | { verb: "resume" | "retry"; total?: undefined }
  | { verb: "confirm"; by?: string[]; total?: undefined }
  | { verb: "extend"; total: { trials?: number; spend?: number; seeds?: number } };

export interface Doubt {
  refused: Start;
  reasons: string;
}

/** It names the revision in view, so that the service refuses if another has replaced it meanwhile. */
export const pathOf = ({ name, revision }: Sweep): { sweep: string } => ({ sweep: `${name}@${revision}` });

/** Gives the doubt, if the service has one. `reuse` accepts the stored results. */
export async function start(sweep: Sweep, request: Start, reuse = false): Promise<Doubt | undefined> {
  const call = { path: pathOf(sweep), query: { reuse } };
  try {
    if (request.verb === "extend") await api.post("/sweeps/{sweep}/extend", { ...call, body: request.total });
    else if (request.verb === "confirm")
      await api.post("/sweeps/{sweep}/confirm", { ...call, query: { reuse, by: request.by?.join() } });
    else await api.post(`/sweeps/{sweep}/${request.verb}`, call);
    return undefined;
  } catch (error) {
    const reasons = reuse ? undefined : doubtIn(error);
    if (reasons === undefined) throw error;
    return { refused: request, reasons };
  }
}

/** Repeats a request that was refused for a doubt, with the remedy that the user chose. */
export const startDespite = (sweep: Sweep, { refused }: Doubt, remedy: "fresh" | "reuse"): Promise<unknown> =>
  remedy === "reuse"
    ? start(sweep, refused, true)
    : api.post("/sweeps/{sweep}/restart", { path: pathOf(sweep), body: refused.total ?? {} });
