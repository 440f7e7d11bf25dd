// Opens what the editor's address names (see `editorLink`). Without `draft` and `example`, that is the latest draft of
// the sweep in `from`, or else of a new sweep.
import { editorLink } from "@sweeplab/server/client";
import { api } from "../../session.ts";
import { type Draft, drafts, findDraft, loadFiles, newId } from "./drafts.ts";
import type { Editing } from "./open-draft.ts";

export interface Example {
  name: string;
  text: string;
}

/** As the value of `draft`, it passes over the kept ones. */
export const NO_DRAFT = "none";

export const draftLink = ({ id, origin }: Draft): string =>
  editorLink({ from: origin && `${origin.name}@${origin.revision}`, draft: id });

export async function openAt(search: URLSearchParams, examples: Example[], signal: AbortSignal): Promise<Editing> {
  const [id, from, example] = [search.get("draft"), search.get("from"), search.get("example")];
  const named = id === null ? undefined : findDraft(id);
  if (named) return resume(named);
  const resumable = id === null && example === null ? drafts.value : [];
  if (from === null) {
    const unsent = resumable.find(({ origin }) => !origin);
    return unsent
      ? resume(unsent)
      : { draft: begin(examples.find(({ name }) => name === example) ?? examples[0]!), files: [] };
  }

  const { name, revision, latestRevision } = await api.get("/sweeps/{sweep}", { path: { sweep: from }, signal });
  const isLatest = revision === latestRevision;
  const edited = resumable.find(({ origin }) => origin?.name === name && (isLatest || origin.revision === revision));
  if (edited) return resume(edited);
  const definitionOf = (number: number) =>
    api.get("/sweeps/{sweep}/definition", { path: { sweep: `${name}@${number}` }, signal });
  const { text, files, folder, runsInPlace } = await definitionOf(revision);
  const latest = { revision: latestRevision, text: isLatest ? text : (await definitionOf(latestRevision)).text };
  return { draft: { ...begin({ name, text }), origin: { name, revision, latest, folder, runsInPlace } }, files };
}

const resume = async (draft: Draft): Promise<Editing> => ({ draft, files: await loadFiles(draft.id) });

const begin = ({ name, text }: Example): Draft => ({
  id: newId(),
  version: newId(),
  fileName: `${name}.yaml`,
  // The editor would do this itself, and that would count as an edit.
  text: text.replace(/\r\n?/g, "\n"),
  editedAt: Date.now(),
});
