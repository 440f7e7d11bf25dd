import { shellWord } from "@sweeplab/core";
import type { Artifact, Artifacts } from "@sweeplab/library";
import { counted } from "@sweeplab/reporter/progress";
import prettyBytes from "pretty-bytes";
import type { BackendFlags } from "../backends/backend.ts";

export function describeFiles(files: Artifact[]): string {
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  return `${counted(files.length, "file")} (${prettyBytes(bytes)})`;
}

/** The lines that end the summary of a run. */
export function describeKept(
  sweep: string,
  { configurations, notes }: Artifacts,
  { db, server }: BackendFlags,
): string[] {
  const files = configurations.flatMap((configuration) => configuration.files);
  if (files.length === 0) return notes;
  // The service's address may hold its token.
  const place = server ? " --server URL" : db && db !== "sweeplab.db" ? ` --db ${shellWord(db)}` : "";
  const command = `sweeplab artifacts ${shellWord(sweep)}${place} --out best`;
  return [...notes, `kept ${describeFiles(files)} of the best trials; get them with: ${command}`];
}
