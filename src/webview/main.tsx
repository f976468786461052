import { render } from "preact";
import { keyOf, type Shown } from "../protocol/view.ts";
import { connect } from "./bridge.ts";
import { History } from "./history.tsx";
import { Inspector } from "./inspector.tsx";

function Page({ shown }: { shown: Shown }) {
  if ("view" in shown) return <Inspector key={keyOf(shown.view.target)} {...shown} />;
  if ("history" in shown) return <History key={shown.history.file} {...shown} />;
  return (
    <main>
      <h1>Foldcheck</h1>
      <p role="status">{shown.status}</p>
    </main>
  );
}

connect((shown) => render(<Page shown={shown} />, document.body));
