import type { Trial } from "@sweeplab/server/client";
import type { JSX } from "preact";
import prettyBytes from "pretty-bytes";
import { ActionButton } from "../../components/action-button.tsx";
import { download } from "../../download.ts";
import { api } from "../../session.ts";

/** The files that `keep` holds of a trial. */
export function Files({ files }: Pick<Trial, "files">): JSX.Element | null {
  if (files.length === 0) return null;
  return (
    <section class="card stack" aria-label="Artifacts">
      <h2>Artifacts</h2>
      <FileButtons files={files} />
    </section>
  );
}

export function FileButtons({ files }: Pick<Trial, "files">): JSX.Element {
  return (
    <ul class="trial-files">
      {files.map(({ path, hash, bytes }) => (
        <li key={path}>
          <ActionButton
            changesNothing
            run={() => download(api.send("get", "/files/{hash}", { path: { hash } }), path.split("/").at(-1)!)}
          >
            Download {path}
          </ActionButton>
          <span class="faint">{prettyBytes(bytes)}</span>
        </li>
      ))}
    </ul>
  );
}
