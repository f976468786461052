// A session as people and editors save it gives the same gauge as the clean one, and still folds.
import assert from "node:assert/strict";
import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commit, undo } from "../../../src/engine/deliver.ts";
import { resolveAddress } from "../../../src/engine/watch/discovery.ts";
import { readFromEnd } from "../../../src/engine/watch/tail-reader.ts";
import { FORMATS, writeSession } from "../../support/sessions/index.js";
import { useScratch } from "../agents/helpers.js";
import { accepted, assertOutcome, KEEP_ONE, SCRIPT, said } from "./helpers.js";

const ANY = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a byte order mark": (text) => `\ufeff${text}`,
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n \n")}`,
  "no final newline": (text) => text.trimEnd(),
};
const LINES = {
  "a torn last line": (text) => `${text}{"type":"mess`,
  "zeros left by a power cut": (text) => `${text}${"\0".repeat(200)}`,
  "unknown records": (text) => text.replaceAll("\n", '\n{"type":"weather","sky":"clear"}\n'),
};

describe("a session as it is really saved", () => {
  const place = useScratch();
  async function gauge(file) {
    const { agent, tokens, recordedTokens, foldable, identity } = await readFromEnd(file, KEEP_ONE);
    return [agent.id, tokens, recordedTokens, foldable, identity.title, identity.model];
  }

  for (const format of Object.keys(FORMATS)) {
    it(`gives ${format} the same gauge, fold and undo, through a link with spaces and another script`, async () => {
      const clean = writeSession(format, place, SCRIPT);
      const [expected, before, text] = [await gauge(clean.file), await said(clean), readFileSync(clean.file, "utf8")];
      const tail = clean.agent === "copilot-chat" ? [] : before.slice(before.indexOf(SCRIPT.at(-1).prompt));
      for (const [how, save] of Object.entries({ ...ANY, ...(clean.isDocument ? {} : LINES) })) {
        const link = join(place.workspace, `${how} #1 (копия)`);
        symlinkSync(place.scratch.write(`会話 ${how}/my session.jsonl`, save(text)), link);
        const built = { file: await resolveAddress(link) };
        assert.deepEqual(await gauge(built.file), expected, how);
        assertOutcome(await commit(await accepted(built)), "committed");
        assert.deepEqual(await said(built), tail, how);
        assertOutcome(await undo(built.file), "undone");
        assert.deepEqual(await said(built), before, how);
        assert.ok(lstatSync(link).isSymbolicLink() && readFileSync(link, "utf8").startsWith(save(text)), how);
      }
    });
  }
});
