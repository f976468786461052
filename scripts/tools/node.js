import { join } from "node:path";
import { condaInstall, installOnce, which } from "./install.js";

/** The path of a Node that is new enough for Pi, Qwen Code, code-server and `node:sqlite`. */
export function newerNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const folder = installOnce("node-24", "Node 24 from conda-forge", (into) => {
    if (!which("micromamba")) {
      throw new Error(`This is Node ${process.versions.node}. Use Node 22.19 or newer, or put micromamba on PATH.`);
    }
    condaInstall(into, "nodejs=24");
  });
  return join(folder, "bin", "node");
}
