// A workspace with 3,000 sessions: `foldcheck sessions`, and the server's first scan.
import { mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { makeScratch } from "../../test/support/scratch.js";
import { startServer } from "../../test/support/server.js";
import { writeSession } from "../../test/support/sessions/index.js";
import { ms, report } from "./measure.js";
import { medianUses, runCli } from "./processes.js";
import { workingTurns } from "./sessions.js";

const COUNT = 3000;
const HOUR_MS = 3_600_000;
const times = (count, value) => Array(count).fill(value);
/** The lengths of these two lists share no factor, so every agent gets every size. */
const FORMATS = [...times(13, "claude-code"), "codex", "pi", "gemini-cli", "qwen-code"];
const TURNS = [...times(32, 1), ...times(12, 3), ...times(5, 10), 40];

/** Gives the files, newest first, and their total size. None is named, so each is searched whole for a name. */
export function buildMany(place) {
  const originals = new Map();
  function originalOf(format, turns) {
    const { file, sessionId } = writeSession(format, place, workingTurns(turns), { number: 99_999_999 });
    const text = readFileSync(file, "utf8");
    rmSync(file);
    return { file, text, idStart: sessionId.slice(0, 8) };
  }
  let bytes = 0;
  const files = Array.from({ length: COUNT }, (_, index) => {
    const kind = [FORMATS[index % FORMATS.length], TURNS[index % TURNS.length]];
    if (!originals.has(`${kind}`)) originals.set(`${kind}`, originalOf(...kind));
    const { idStart, ...original } = originals.get(`${kind}`);
    const time = new Date(Date.parse("2026-03-02T12:00:00Z") - index * 24 * HOUR_MS);
    const own = (text) => text.replaceAll(idStart, String(index).padStart(8, "0"));
    const [file, text] = [own(original.file), own(original.text).replaceAll("2026-03-02", time.toJSON().slice(0, 10))];
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    utimesSync(file, time, time);
    bytes += Buffer.byteLength(text);
    return file;
  });
  return { files, bytes };
}

/** When the server first reported each file, counted from its start. */
async function firstScan(scratch) {
  const start = performance.now();
  const seen = new Map();
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  const session = ({ file }) => {
    if (!seen.has(file)) seen.set(file, performance.now() - start);
    if (seen.size === COUNT) finish();
  };
  const { child } = await startServer(scratch, { listeners: { session } });
  await finished;
  child.kill();
  return seen;
}

export default async function run() {
  const scratch = makeScratch();
  const { files, bytes } = buildMany(scratch);
  const listed = JSON.parse((await runCli(scratch, "sessions")).stdout).length;
  if (listed !== COUNT) throw new Error(`${listed} of ${COUNT} sessions were listed.`);
  const [{ cpu }] = await medianUses(3, [() => runCli(scratch, "sessions")]);
  report(`sessions, 3,000 files of ${Math.round(bytes / 1e6)} MB in all: CPU time`, ms(cpu), "under 4,000 ms");
  const seen = await firstScan(scratch);
  const until = (some) => ms(Math.max(...some.map((file) => seen.get(file))));
  report("from the server's start to the newest 20 of them", until(files.slice(0, 20)));
  report("  and to all", until(files));
  scratch.remove();
}
