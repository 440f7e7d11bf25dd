import { render } from "preact";
import { App } from "./app.tsx";
import { applyStoredTheme } from "./components/theme.tsx";

applyStoredTheme();
render(<App />, document.body);
