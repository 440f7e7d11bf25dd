import { counted } from "@sweeplab/reporter/progress";
import { type Action, type SweepDetails, sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ActionButton } from "../../components/action-button.tsx";
import { Ago } from "../../components/ago.tsx";
import { DoubtDialog } from "../../components/doubt-dialog.tsx";
import { Badge, Heading, stateOf } from "../../components/parts.tsx";
import { Notice } from "../../components/states.tsx";
import { download } from "../../download.ts";
import { api } from "../../session.ts";
import { RemoveDialog, RenameDialog } from "./actions/manage-dialogs.tsx";
import { obstacleTo } from "./actions/offers.ts";
import { ConfirmDialog, ExtendDialog } from "./actions/start-dialogs.tsx";
import { pathOf, type Start, start, startDespite } from "./actions/starting.ts";
import { useDoubt } from "./actions/use-doubt.ts";

const DIALOGS = { extend: ExtendDialog, confirm: ConfirmDialog, rename: RenameDialog, remove: RemoveDialog };

/** A sweep's name and state, and the actions that the service says can work now. */
export function Header({ sweep }: { sweep: SweepDetails }): JSX.Element {
  const { name, revision, latestRevision, objectives, runBy, updatedAt, actions, cannotRun, failed } = sweep;
  const [asked, setAsked] = useState<keyof typeof DIALOGS>();
  const [doubt, setDoubt] = useDoubt(name);
  const Dialog = asked && DIALOGS[asked];
  const onStart = async (request: Start): Promise<void> => setDoubt(await start(sweep, request));
  const stop = (verb: "pause" | "cancel"): Promise<unknown> =>
    api.post(`/sweeps/{sweep}/${verb}`, { path: pathOf(sweep) });

  const acts = (
    action: Action,
    label: string,
    run: () => Promise<unknown>,
    key: string = action,
  ): JSX.Element | false =>
    actions.includes(action) && (
      <ActionButton key={key} run={run}>
        {label}
      </ActionButton>
    );
  const asks = (action: keyof typeof DIALOGS, label: string): JSX.Element | false =>
    actions.includes(action) && (
      <button key={action} type="button" aria-haspopup="dialog" onClick={() => setAsked(action)}>
        {label}
      </button>
    );
  const origin =
    runBy === "command" ? (
      "started by sweeplab run, and steered there"
    ) : (
      <>
        updated <Ago moment={updatedAt} />
      </>
    );
  return (
    <>
      <Heading
        title={
          <>
            {name} <Badge state={stateOf(sweep)} />
          </>
        }
        note={
          <>
            {objectives.join(", ")} · revision {revision} · {origin}{" "}
            <span class="inline-actions">
              {asks("rename", "Rename")}
              {asks("remove", "Remove")}
            </span>
          </>
        }
      >
        {acts("pause", "Pause", () => stop("pause"), "toggle") ||
          acts("resume", "Resume", () => onStart({ verb: "resume" }), "toggle")}
        {acts("cancel", "Cancel", () => stop("cancel"))}
        {acts("retry", `Retry ${counted(failed, "failure")}`, () => onStart({ verb: "retry" }))}
        {asks("extend", "Run more trials")}
        {asks("confirm", "Confirm finalists")}
        {sweep.done > 0 && <Downloads key="downloads" sweep={sweep} />}
      </Heading>
      {revision !== latestRevision && (
        <Notice tone="caution">
          <span>
            This revision has been replaced. <a href={sweepLink(name)}>Show revision {latestRevision}</a>
          </span>
        </Notice>
      )}
      {cannotRun && sweep.state !== "running" && <p class="note">No more trials can run here: {cannotRun}</p>}
      {doubt ? (
        <DoubtDialog
          reasons={doubt.reasons}
          run={(remedy) => startDespite(sweep, doubt, remedy)}
          obstacle={obstacleTo(doubt.refused.verb, sweep)}
          onClose={() => {
            setDoubt(undefined);
            setAsked(undefined);
          }}
        />
      ) : (
        Dialog && <Dialog sweep={sweep} onStart={onStart} onClose={() => setAsked(undefined)} />
      )}
    </>
  );
}

function Downloads({ sweep }: { sweep: SweepDetails }): JSX.Element {
  const path = pathOf(sweep);
  const saveReport = (): Promise<void> =>
    download(api.send("get", "/sweeps/{sweep}/report", { path, query: { format: "html" } }), `${sweep.name}.html`);
  const saveRows = (): Promise<void> =>
    download(api.send("get", "/sweeps/{sweep}/export", { path, query: { format: "csv" } }), `${sweep.name}.csv`);
  return (
    <>
      <ActionButton changesNothing run={saveReport}>
        Download report
      </ActionButton>
      <ActionButton changesNothing run={saveRows}>
        Download CSV
      </ActionButton>
    </>
  );
}
