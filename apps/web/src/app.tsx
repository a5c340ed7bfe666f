import { startGestures } from "./app/gestures";
import "./styles/base.css";
import "./styles/flame.css";
import "./styles/layout.css";
import "./styles/table.css";
import "./styles/slow.css";
import "./styles/heat.css";
import { render } from "preact";
import { App } from "./app/App";
import { startTheme } from "./parts/theme";

startTheme();
startGestures();
render(<App />, document.getElementById("app") as HTMLElement);
