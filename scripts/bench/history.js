// The history tools on a growing session, a search of 1 GB of sessions, `audit`, and the status of an unchanged file.
// CPU time and bytes read come from Linux's /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, readFileSync, statSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { DEFAULT_CONFIG } from "../../src/engine/config.ts";
import { advance, readFromEnd } from "../../src/engine/watch/tail-reader.ts";
import { CLI } from "../../test/support/cli.js";
import { writeSession } from "../../test/support/sessions/index.js";
import { ms, ratio, report } from "./measure.js";
import { compare, medianUses, runBareParse, runCli, runNode } from "./processes.js";
import { appendTurn, buildSession, workingTurns } from "./sessions.js";

const REPEATS = 20;
const MS_PER_TICK = 10;
const QUERY = "why does the vouchers total drift";

async function startServer({ env, workspace: cwd }, { file }) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", file], env, cwd });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const proc = (name) => readFileSync(`/proc/${transport.pid}/${name}`, "utf8");
  const cpuMs = () =>
    proc("stat")
      .split(" ")
      .slice(13, 15)
      .reduce((sum, ticks) => sum + ticks * MS_PER_TICK, 0);
  return {
    close: () => client.close(),
    megabytes: () => Math.round(proc("status").match(/VmHWM:\s*(\d+)/)[1] / 1024),
    async call(name, args) {
      const { isError, content } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(content[0].text);
    },
    async cpuMsOf(work, repeats = 1) {
      const before = cpuMs();
      for (let count = 0; count < repeats; count++) await work();
      return (cpuMs() - before) / repeats;
    },
  };
}

async function measureTools(scratch, large) {
  const server = await startServer(scratch, large);
  const recall = () => server.call("recall", { query: QUERY });
  const first = await server.cpuMsOf(() => Promise.all(Array.from({ length: 6 }, recall)));
  report("MCP on 100 MB: the first six calls at once", `${ms(first)}, ${server.megabytes()} MB`);
  const afterTurn = (call) => server.cpuMsOf(() => appendTurn(large) && call(), REPEATS);
  const line =
    readFileSync(large.file, "latin1")
      .slice(0, 2 ** 16)
      .split("\n")
      .findIndex((each) => each.includes("Task 1:")) + 1;
  report(
    "  read again, after a new turn / those six",
    ratio(await afterTurn(() => server.call("read", { line })), first),
    "20 ms",
  );
  report("  recall again, after a new turn / those six", ratio(await afterTurn(recall), first), "200 ms");
  await server.close();
}

/** Wall time, as the person waits. */
async function timeFirstHit({ env }, cwd, query) {
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, "recall", "--all", query], { env, cwd });
  await once(child.stdout, "data");
  child.kill();
  return performance.now() - start;
}

async function measureSearch(scratch) {
  const place = { home: scratch.home, workspace: `${scratch.root}/searched` };
  scratch.write(`${place.workspace}/README`, "");
  const filler = buildSession(place, 10e6, 11);
  for (let copy = 1; copy < 100; copy++)
    linkSync(filler.file, filler.file.replace(/.{3}\.jsonl$/, `${100 + copy}.jsonl`));
  const wanted = buildSession(place, 10e6, 12);
  wanted.append([{ prompt: "We decided to keep refunds in Postgres.", steps: [{ text: "Agreed." }] }]);
  report(
    "search of 1 GB: the first hit",
    ms(await timeFirstHit(scratch, place.workspace, "refunds postgres")),
    "within 1 s",
  );
  const parse = 100 * (await runBareParse(scratch, filler)).cpu;
  for (const [what, query, target] of [
    ["rare words", "refunds postgres", "within 5 s"],
    ["words in every session", "vouchers total"],
    ["words in no one message", "AssertionError drifts"],
  ]) {
    const { cpu } = await runNode(scratch, [CLI, "recall", "--all", place.workspace, query]);
    report(`  ${what} / a bare parse, in CPU time`, ratio(cpu, parse), target);
  }
}

/** These two agents' files cannot be read from their end. */
async function measureStatus(scratch) {
  const bytesRead = () => Number(readFileSync("/proc/self/io", "utf8").match(/rchar: (\d+)/)[1]);
  const place = { home: scratch.home, workspace: `${scratch.root}/unchanged` };
  for (const format of ["copilot-chat", "cline"]) {
    const { file } = writeSession(format, place, workingTurns(30), { number: 21 });
    const reading = await readFromEnd(file, DEFAULT_CONFIG);
    const before = bytesRead();
    await advance(reading, DEFAULT_CONFIG, Infinity);
    const share = (bytesRead() - before) / statSync(file).size;
    report(`status of ${format} again: bytes read / its size`, `${share.toFixed(2)}×`, "no second read");
  }
}

export default async function run({ scratch, small, large }) {
  const audits = await medianUses(
    3,
    [large, small].map(
      ({ file }) =>
        () =>
          runCli(scratch, "audit", file),
    ),
  );
  compare("audit, 100 MB / 10 MB", ...audits, "at most 11×");
  await measureStatus(scratch);
  await measureTools(scratch, large);
  await measureSearch(scratch);
}
