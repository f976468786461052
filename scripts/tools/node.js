import { join } from "node:path";
import { condaInstall, installOnce, isInstalled, which } from "./install.js";

const NEWER = "node-24";
const isAtLeast = (version) => process.versions.node.localeCompare(version, "en", { numeric: true }) >= 0;

/** Throws at once if this Node is too old for the project, or if `newerNode` is needed and would fail. */
export function checkNode(needsNewer) {
  const found = `This is Node ${process.versions.node}.`;
  if (!isAtLeast("20.19")) throw new Error(`${found} Use Node 22.19 or newer.`);
  if (!needsNewer || isAtLeast("22.19") || isInstalled(NEWER) || which("micromamba")) return;
  throw new Error(`${found} Use Node 22.19 or newer, or put micromamba on PATH, which then fetches one.`);
}

/** The path of a Node that is new enough for Pi, Qwen Code, code-server and `node:sqlite`. */
export function newerNode() {
  if (isAtLeast("22.19")) return process.execPath;
  checkNode(true);
  const folder = installOnce(NEWER, "Node 24 from conda-forge", (into) => condaInstall(into, "nodejs=24"));
  return join(folder, process.platform === "win32" ? "node.exe" : "bin/node");
}
