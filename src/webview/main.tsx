import { render } from "preact";
import { keyOf } from "../protocol/view.ts";
import { connect } from "./bridge.ts";
import { Inspector } from "./inspector.tsx";

connect((shown) => {
  const page =
    "view" in shown ? (
      <Inspector key={keyOf(shown.view.target)} view={shown.view} />
    ) : (
      <main>
        <h1>Foldcheck</h1>
        <p role="status">{shown.status}</p>
      </main>
    );
  render(page, document.body);
});
