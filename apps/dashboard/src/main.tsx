import { QueryClientProvider } from "@tanstack/preact-query";
import { render } from "preact";
import { App } from "./app.tsx";
import { applyStoredTheme } from "./components/theme.tsx";
import { queryClient } from "./data.ts";

applyStoredTheme();
render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
  document.body,
);
