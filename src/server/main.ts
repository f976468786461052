// The language server, so that no session is ever read on the extension host.
import { APPLY_ON_CLOSE } from "../protocol/server.ts";
import { serveWindow } from "./watching-thread.ts";

/** How long after its window an agent's process may end. */
const CLOSING_MS = 20_000;

const [mode, ...files] = process.argv.slice(2);
if (mode === APPLY_ON_CLOSE) {
  const { drain } = await import("../engine/deliver.ts");
  // Nobody is left to tell of an error. The job stays queued, and the next window tries again.
  await Promise.allSettled(files.map((file) => drain(file, { waitMs: CLOSING_MS })));
} else serveWindow();
