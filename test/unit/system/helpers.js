import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { mock } from "node:test";
import { system } from "../../../src/files/system/index.ts";

/** Gives the product another system's ways for each test, and afterwards takes back those and every stand-in. */
export function useSystem(other) {
  const own = { ...system };
  beforeEach(() => {
    Object.assign(system, other);
  });
  afterEach(() => {
    Object.assign(system, own);
    mock.restoreAll();
    syncBuiltinESMExports();
  });
}

/** Replaces a function of one of Node's modules, also for the code that has imported it by name. */
export function standIn(module, name, replacement) {
  module[name].mock?.restore();
  const replaced = mock.method(module, name, replacement);
  syncBuiltinESMExports();
  return replaced;
}

/** A folder's watch then tells only of files that come and go, as it does off Linux for a file that is kept open. */
export function silenceFolders() {
  const { watch } = fs;
  standIn(fs, "watch", (path, listener) => {
    const isFolder = fs.statSync(path).isDirectory();
    return watch(path, (type, name) => (isFolder && type === "change" ? undefined : listener(type, name)));
  });
}
