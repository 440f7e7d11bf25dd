import { ApiError } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useTitle } from "../address.ts";
import { Notice } from "../components/states.tsx";
import { signIn } from "../session.ts";

/** `linkToken` is that of the link which `serve` prints. It leaves the address bar and the history once used. */
export function SignIn({ linkToken }: { linkToken: string | null }): JSX.Element | null {
  useTitle("Sign in");
  const [complaint, setComplaint] = useState<string>();
  const attempt = (token: string): Promise<void> =>
    signIn(token).then(
      () => (linkToken === null ? undefined : location.replace("#/")),
      (error: Error) =>
        setComplaint(
          error instanceof ApiError && error.status === 401 ? "That is not this service's token." : error.message,
        ),
    );
  useEffect(() => {
    if (linkToken !== null) void attempt(linkToken);
  }, []);
  if (linkToken !== null && complaint === undefined) return null;

  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    void attempt(String(new FormData(event.currentTarget).get("token")));
  };
  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <h1 class="brand">
          <img src="icon.svg" alt="" width={24} height={24} />
          sweeplab
        </h1>
        <p class="note">
          Open the link that <code>sweeplab serve</code> printed, or enter its <code>SWEEPLAB_TOKEN</code>.
        </p>
        <label>
          Token
          <input name="token" type="password" autocomplete="current-password" required />
        </label>
        {complaint && <Notice tone="bad">{complaint}</Notice>}
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
