import { existsSync } from "node:fs";
import { aptInstall, which } from "./install.js";

const ADVICE = "Install Chromium or Chrome, or set FOLDCHECK_CHROMIUM to its path.";
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

function findChromium() {
  const onPath = which("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
  return onPath ?? (existsSync(MAC_CHROME) ? MAC_CHROME : undefined);
}

/** The path of the browser that drives code-server. */
export function chromium() {
  const chosen = process.env.FOLDCHECK_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Error(`FOLDCHECK_CHROMIUM names ${chosen}, which does not exist.`);
  const found = chosen || findChromium();
  if (found) return found;
  aptInstall("Chromium", ["chromium"], ADVICE);
  const installed = findChromium();
  if (!installed) throw new Error(`apt-get left no browser on PATH. ${ADVICE}`);
  return installed;
}
