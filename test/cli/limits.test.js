// What is no session, or past a limit, is refused with its cause and left alone, under a cap on memory and time.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { CLI, foldcheck } from "../support/cli.js";
import { turn, turns, writeSession } from "../support/sessions/index.js";
import { useScratch } from "../unit/agents/helpers.js";

const MiB = 2 ** 20;
/** A process that passes a cap is killed, so it has no exit status of ours. */
const CAPS = process.platform === "linux" ? ["prlimit", `--data=${768 * MiB}`, "--cpu=20"] : [];

describe("input under a cap on memory and time", () => {
  const place = useScratch();
  const session = (format = "pi") => writeSession(format, place, turns(3)).file;
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

  function compact(file, ...options) {
    const [command, ...args] = [...CAPS, process.execPath, "--max-old-space-size=256", CLI];
    return place.scratch.run(command, [...args, "compact", file, "--keep-turns", "1", "--json", ...options]);
  }

  function saved(content) {
    const file = join(place.workspace, "input.jsonl");
    writeFileSync(file, content);
    return file;
  }

  function changed(file, change, value) {
    change(file, value);
    return file;
  }

  const REFUSED = {
    "an empty file": [() => saved(""), /it is empty/],
    prose: [() => saved("Dear diary,\n"), /not JSON or JSON Lines/],
    "another program's records": [() => saved('{"level":"info","msg":"up"}\n'), /in none of these formats/],
    "a compressed session": [() => saved(gzipSync(readFileSync(session()))), /binary/],
    "a session in UTF-16": [() => saved(Buffer.from(`\ufeff${readFileSync(session())}`, "utf16le")), /UTF-16/],
    "half a JSON document": [() => changed(session("chat-array"), truncateSync, 900), /not valid JSON: .* at line \d+/],
    "lines that end in a carriage return alone": [
      () => saved(readFileSync(session("chat"), "utf8").replaceAll("\n", "\r")),
      /line 1 is not one JSON record/,
    ],
    "a rollout whose first line is damaged": [
      () => saved(readFileSync(session("codex"), "utf8").replace(":", "")),
      /its first line, .* is damaged/,
    ],
    "a folder": [() => changed(join(place.workspace, "folder"), mkdirSync), /No session was found in the folder/],
    "a line over 256 MiB": [() => changed(session(), truncateSync, 260 * MiB), /longer than 256 MiB/],
    "a file over 1 GiB": [() => changed(session(), truncateSync, 1025 * MiB), /larger than 1 GiB/],
    "a plain log over 256 MiB": [() => changed(session("chat-array"), truncateSync, 257 * MiB), /larger than 256 MiB/],
    "millions of broken lines": [() => changed(session(), appendFileSync, "{x\n".repeat(3e6)), /more than 10,000/],
    "a record nested millions deep": [
      () => changed(session(), appendFileSync, `{"id":"1","data":${nested(2e7)}}\n`),
      /nested more than 500/,
    ],
    "a plain log nested 20,000 deep": [
      () => saved(`[{"role":"user","content":{"data":${nested(20_000)}}}]`),
      /nested more than 500/,
    ],
    "a call nested 20,000 deep": [
      () => saved(readFileSync(session(), "utf8").replace('"arguments":{', `"arguments":{"data":${nested(20_000)},`)),
      /nested more than 500/,
    ],
  };
  for (const [what, [make, cause]] of Object.entries(REFUSED)) {
    it(`refuses ${what}`, async () => {
      const file = make();
      const { size, mtimeMs } = statSync(file);
      const { status, stderr } = await compact(file, "--commit", "--force");
      assert.match(stderr, cause);
      assert.deepEqual([status, statSync(file).size, statSync(file).mtimeMs], [2, size, mtimeMs]);
    });
  }

  it("undoes a history of over 64 MiB", async () => {
    const script = [turn(1, { steps: 1, calls: 3, resultChars: 22 * MiB }), turn(2)];
    const { file } = writeSession("codex", place, script).compact("Two totals.");
    const { size } = statSync(file);
    const { json } = await foldcheck(place.scratch, "undo", file, "--json");
    assert.equal(json.outcome, "undone", json.reason);
    assert.ok(statSync(file).size > size + 64 * MiB);
  });

  it("gives the gauge of a file over 1 GiB, which is read from its end", async () => {
    const built = writeSession("pi", place, turns(60));
    truncateSync(built.file, 1025 * MiB);
    appendFileSync(built.file, "\n");
    for (const { prompt, steps } of turns(20, { steps: 0 })) {
      built.store([
        ...built.prompt(prompt),
        ...built.step({ text: steps[0].text.repeat(300), calls: [], answered: [], promptTokens: 90_000 }),
      ]);
    }
    const { json, stderr } = await foldcheck(place.scratch, "sessions", "--json");
    assert.deepEqual([json.map(({ recordedTokens }) => recordedTokens), stderr], [[90_000], ""]);
  });

  it("folds a session with a line of 30 MiB", async () => {
    const { file } = writeSession("pi", place, [turn(1, { steps: 1, resultChars: 30 * MiB }), turn(2)]);
    const { stdout, stderr } = await compact(file, "--commit");
    assert.equal(JSON.parse(stdout || "{}").outcome, "committed", stderr);
  });

  it("is not slow on text made to be slow, in the session or in the summary", async () => {
    const units = [
      "a",
      " ",
      "\n",
      "a/",
      "a.",
      "`",
      "<",
      "<system-reminder>",
      "not ",
      "- ",
      "1",
      '"',
      "*",
      "Exit code: 1",
      "二",
    ];
    const texts = units.map((unit) => `${unit.repeat(100_000 / unit.length)}!`);
    const script = texts.map((text) => {
      const calls = [{ name: "bash", args: { command: text }, result: text, isError: true }];
      return { prompt: text, steps: [{ text, calls }, { text }] };
    });
    const summary = place.scratch.write("summary.md", texts.join("\n\n"));
    for (const [format, ...options] of [["codex"], ["claude-code", "--summary-file", summary]]) {
      const { status, stdout } = await compact(writeSession(format, place, script).file, ...options);
      assert.notEqual(status, null, `${format} passed a cap`);
      assert.equal(JSON.parse(stdout).outcome, "proposed");
    }
  });
});
