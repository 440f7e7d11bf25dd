import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { LogDisplay } from "../terminal/log.ts";
import { print } from "../terminal/tell.ts";

export default async function logs(
  trial: string,
  flags: BackendFlags & { follow?: boolean; json?: boolean },
): Promise<void> {
  const { follow = false, json } = flags;
  const backend = await backendFor(flags);
  const display = new LogDisplay(trial, follow);
  for await (const event of backend.log(trial, { follow })) {
    if (json) print(JSON.stringify(event));
    else display.show(event);
  }
}
