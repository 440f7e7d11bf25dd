import { counted } from "@sweeplab/reporter/progress";
import { sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { address, navigate, withQuery } from "../../../address.ts";
import { ActionDialog } from "../../../components/dialog.tsx";
import { api } from "../../../session.ts";
import { obstacleTo, type SweepDialogProps } from "./offers.ts";

/** This page under the sweep's new name, with its revision, tab and filters. */
export function renamedLink(name: string): string {
  const {
    path: [, reference = "", tab],
    search,
  } = address.value;
  const page = sweepLink(name + (/@\d+$/.exec(reference)?.[0] ?? ""), tab);
  return withQuery(page, search);
}

/** Replaces the sweep's address, unless the user has gone elsewhere while the request was under way. */
function leave(name: string, link: string): void {
  const [section, reference] = address.value.path;
  if (section === "sweeps" && reference?.split("@")[0] === name) navigate(link, { replace: true });
}

export function RenameDialog({ sweep, onClose }: SweepDialogProps): JSX.Element {
  async function rename(fields: FormData): Promise<void> {
    const name = String(fields.get("name")).trim();
    if (name === sweep.name) return;
    await api.post("/sweeps/{sweep}/rename", { path: { sweep: sweep.name }, body: { name } });
    leave(sweep.name, renamedLink(name));
  }
  return (
    <ActionDialog
      title="Rename the sweep"
      action="Rename"
      run={rename}
      obstacle={obstacleTo("rename", sweep)}
      onClose={onClose}
    >
      <label>
        New name
        <input name="name" defaultValue={sweep.name} required autocomplete="off" spellcheck={false} />
      </label>
      <p class="note">
        Links to the old name stop working. To go on from a sweep file, give that the new <code>name</code> too.
      </p>
    </ActionDialog>
  );
}

export function RemoveDialog({ sweep, onClose }: SweepDialogProps): JSX.Element {
  const { name, revision, done } = sweep;
  async function remove(): Promise<void> {
    await api.delete("/sweeps/{sweep}", { path: { sweep: name } });
    leave(name, "#/");
  }
  return (
    <ActionDialog
      title={`Remove “${name}”?`}
      action="Remove for good"
      isDangerous
      run={remove}
      obstacle={obstacleTo("remove", sweep)}
      onClose={onClose}
    >
      <p>This cannot be undone. It deletes:</p>
      <ul>
        <li>its {counted(done, "trial")}, with their logs and kept files</li>
        {revision > 1 && <li>its {counted(revision - 1, "earlier revision")}, and their trials</li>}
        <li>the stored copy of its sweep file</li>
      </ul>
      <p>Trials that another sweep uses are kept.</p>
    </ActionDialog>
  );
}
