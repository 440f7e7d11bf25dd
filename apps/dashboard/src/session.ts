import { Client } from "@sweeplab/server/client";

// The token stays in this origin's storage and is sent by script. A cookie would also go with other sites' requests.
const KEY = "sweeplab token";

const clientWith = (token: string): Client => new Client(new URL(".", location.href), token);

export const session = new EventTarget();

export const isSignedIn = (): boolean => localStorage.getItem(KEY) !== null;

export const api = (): Client => clientWith(localStorage.getItem(KEY) ?? "");

/** Throws unless the service accepts the token, so that a bad link cannot replace a good one. */
export async function signIn(typed: string): Promise<void> {
  // Pasting often brings spaces along, and no token has any.
  const token = typed.replace(/[^!-~]/g, "");
  await clientWith(token).get("views");
  localStorage.setItem(KEY, token);
  session.dispatchEvent(new Event("change"));
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  session.dispatchEvent(new Event("change"));
}
