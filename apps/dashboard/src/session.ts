import { ApiError, Client, tokenIn } from "@sweeplab/server/client";
import { Observable } from "./observable.ts";

// The token stays in this origin's storage and is sent by script. A cookie would also go with other sites' requests.
const KEY = "sweeplab token";

const ROOT = new URL(".", location.href);

/** A token is out of date once the service refuses it, as it does after a restart. */
export type Access = "granted" | "out of date" | "signed out";

const storedAccess = (): Access => (localStorage.getItem(KEY) === null ? "signed out" : "granted");

export const access = new Observable(storedAccess());
// Tabs share the token, so signing in or out in one does so in all.
addEventListener("storage", ({ key }) => (key === KEY || key === null) && access.set(storedAccess()));

/** Requests wait here, so that the page carries on after a new sign-in as if nothing had happened. */
async function awaitNewToken(refused: string): Promise<void> {
  if (localStorage.getItem(KEY) === refused) access.set("out of date");
  else if (storedAccess() === "granted") return;
  else access.set("signed out");
  await access.until((value) => value !== "out of date");
  if (access.value === "signed out") throw new ApiError(401, "you signed out before this was done");
}

export const api = new Client(ROOT, () => localStorage.getItem(KEY) ?? "", awaitNewToken);

/**
 * Takes a token, or the link that holds one. It throws unless the service accepts the token, so that a bad link
 * cannot replace a good one.
 */
export async function signIn(pasted: string): Promise<void> {
  // Pasting often brings spaces along, and no token has any.
  const text = pasted.replace(/[^!-~]/g, "");
  const token = tokenIn({ hash: text.replace(/^[^#]*/, "") }) ?? text;
  await new Client(ROOT, () => token).get("/views").catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    throw new Error("That token is wrong or out of date. Use the link from the service's latest start.");
  });
  localStorage.setItem(KEY, token);
  access.set("granted");
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  access.set("signed out");
}
