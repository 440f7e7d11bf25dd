import { Client } from "@sweeplab/server/client";
import { Store } from "./store.ts";

// The token stays in this origin's storage and is sent by script. A cookie would also go with other sites' requests.
const KEY = "sweeplab token";

const ROOT = new URL(".", location.href);

export const isSignedIn = new Store(localStorage.getItem(KEY) !== null);

export const api = new Client(ROOT, () => localStorage.getItem(KEY) ?? "", signOut);

/** Throws unless the service accepts the token, so that a bad link cannot replace a good one. */
export async function signIn(typed: string): Promise<void> {
  // Pasting often brings spaces along, and no token has any.
  const token = typed.replace(/[^!-~]/g, "");
  await new Client(ROOT, () => token).get("/views");
  localStorage.setItem(KEY, token);
  isSignedIn.set(true);
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  isSignedIn.set(false);
}
