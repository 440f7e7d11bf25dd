import { editorLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Loaded } from "../../components/states.tsx";
import { useAnswer } from "../../data.ts";

export function Definition({ reference }: { reference: string }): JSX.Element {
  const definition = useAnswer("/sweeps/{sweep}/definition", { path: { sweep: reference } });
  return (
    <Loaded resource={definition}>
      {({ text }) => (
        <section class="card stack">
          <div class="heading">
            <h2>Sweep file</h2>
            <a class="button" href={editorLink({ from: reference })}>
              Open in the editor
            </a>
          </div>
          <pre>{text}</pre>
        </section>
      )}
    </Loaded>
  );
}
