import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path, { join } from "node:path";
import { openSession } from "../../../src/agents/open.ts";
import { isWithin } from "../../../src/files/paths.ts";
import { linux } from "../../../src/files/system/linux.ts";
import { macos } from "../../../src/files/system/macos.ts";
import { windows } from "../../../src/files/system/windows.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { found, useScratch } from "../agents/helpers.js";
import { useSystem } from "./helpers.js";

const WITHIN = {
  Windows: [
    ["C:\\Users\\me\\shop", "c:\\users\\ME\\Shop\\src", true],
    ["C:\\Users\\me\\shop\\", "C:/Users/me/shop", true],
    ["C:\\shop", "\\\\?\\C:\\shop\\src", true],
    ["\\\\server\\share\\shop", "\\\\?\\UNC\\server\\share\\shop\\src", true],
    ["C:\\shop", "D:\\shop", false],
    ["C:\\shop", "C:\\shop-old", false],
  ],
  macOS: [
    ["/Users/me/caf\u00e9", "/Users/me/cafe\u0301/src", true],
    ["/Users/me/Shop", "/users/me/shop/src", true],
    ["/Volumes/My Disk/shop", "/Volumes/My Disk/shop/..cache", true],
    ["/Users/me/shop", "/Users/me", false],
  ],
  Linux: [["/home/me/Shop", "/home/me/shop/src", false]],
};

for (const [name, other] of Object.entries({ Windows: windows, macOS: macos, Linux: linux })) {
  describe(`paths on ${name}`, () => {
    useSystem(other);
    for (const [outer, inner, expected] of WITHIN[name]) {
      it(`${inner} is ${expected ? "" : "not "}within ${outer}`, () => assert.equal(isWithin(outer, inner), expected));
    }
  });
}

describe("sessions on macOS", () => {
  const place = useScratch();
  useSystem({ ...macos, paths: path });

  it("finds one whose agent spelled the folder in another case", async () => {
    const { file } = writeSession("pi", { ...place, workspace: place.workspace.toUpperCase() }, turns(1));
    assert.deepEqual(await found(place.workspace), [file]);
  });

  it("finds Gemini CLI's from its sandbox, and resumes them there", async () => {
    const home = join(place.home, ".cache");
    mkdirSync(home);
    const files = [{ ...place, home }, place].map((where) => writeSession("gemini-cli", where, turns(1)).file);
    assert.deepEqual(await found(place.workspace), files);
    const opened = await Promise.all(files.map((file) => openSession(file)));
    assert.deepEqual(
      opened.map(({ agent, session }) => agent.resume(session)[1]),
      ["--sandbox", "--resume"],
    );
  });
});
