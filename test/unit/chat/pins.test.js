import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pinLists, readFolderPins, readPins, setPin } from "../../../src/engine/preferences/pins.ts";
import { turns, writeSession } from "../../support/sessions/index.js";
import { read, useScratch } from "../agents/helpers.js";

const text = "Whole cents.";

describe("pins", () => {
  const place = useScratch();
  const pinsAt = async (file) => (await readPins(await read({ file }))).map((pin) => [pin.text, pin.owner]);
  function moved(file) {
    const to = join(place.workspace, "moved.jsonl");
    renameSync(file, to);
    return to;
  }

  for (const format of ["claude-code", "pi", "codex", "chat"]) {
    it(`follow a ${format} session that is moved, can be removed there, and reach no other`, async () => {
      const built = writeSession(format, place, turns(2));
      await setPin({ owner: built.file, text }, true);
      const file = moved(built.append(turns(1, { from: 3 })).file);
      assert.deepEqual(await pinsAt(file), [[text, file]]);
      assert.deepEqual(await pinsAt(writeSession(format, place, turns(2, { from: 7 }), { number: 2 }).file), []);
      await setPin({ owner: file, text }, false);
      assert.deepEqual(await pinsAt(file), []);
    });
  }

  it("of an earlier version gain the session's id when they are read", async () => {
    const { file } = writeSession("pi", place, turns(2));
    await pinLists.put(file, { owner: file, pins: [text] });
    await pinsAt(file);
    const to = moved(file);
    assert.deepEqual(await pinsAt(to), [[text, to]]);
  });

  it("are not inherited by a copy of a plain log", async () => {
    const { file } = writeSession("chat", place, turns(2));
    await setPin({ owner: file, text }, true);
    copyFileSync(file, `${file}.copy`);
    assert.deepEqual(await pinsAt(`${file}.copy`), []);
  });

  it("can cover every folder of a workspace, and are listed once", async () => {
    const folders = ["shop", "till"].map((name) => join(place.workspace, name));
    for (const folder of folders) mkdirSync(folder);
    await setPin({ owner: folders[0], folders, text }, true);
    for (const cwd of folders) assert.equal((await readPins({ file: "/none", cwd }))[0].text, text);
    const [pin, ...others] = await readFolderPins(folders);
    assert.deepEqual([pin.folders.toSorted(), others], [folders, []]);
    await setPin(pin, false);
    assert.deepEqual(await readFolderPins(folders), []);
  });
});
