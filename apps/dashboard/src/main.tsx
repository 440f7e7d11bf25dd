import { QueryClientProvider } from "@tanstack/preact-query";
import { render } from "preact";
import { followAddress } from "./address.ts";
import { App } from "./app.tsx";
import { applyStoredTheme } from "./components/theme.tsx";
import { queryClient } from "./data.ts";
import { ignoreStrayClicks } from "./double-click.ts";
import { trySignIn } from "./views/sign-in.tsx";

applyStoredTheme();
ignoreStrayClicks();
followAddress((token) => trySignIn(token, true));
render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
  document.body,
);
