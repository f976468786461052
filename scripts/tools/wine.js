// Windows' own Node, and the Wine that runs it on Linux.
import { join } from "node:path";
import { aptInstall, condaInstall, installOnce, which } from "./install.js";

/** The path of a `node.exe`. On any other system than Windows, `wine` and `wineserver` are then on PATH. */
export function windowsNode() {
  if (process.platform === "win32") return process.execPath;
  if (process.arch !== "x64") throw new Error(`Wine runs Windows' Node only on x64, and this is ${process.arch}.`);
  if (!which("wine")) aptInstall("Wine", ["wine", "wine64"], "Install Wine 8 or newer.");
  const folder = installOnce("node-22-windows", "Windows' Node 22 from conda-forge", (into) => {
    if (!which("micromamba")) throw new Error("Put micromamba on PATH.");
    condaInstall(into, "--platform", "win-64", "nodejs=22");
  });
  return join(folder, "node.exe");
}
