// The language server alone, driven as the extension drives it. Its CPU time and memory are read from Linux's /proc.
import { EventEmitter, on } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../../test/support/server.js";
import { medians, ms, ratio, report, timed } from "./measure.js";
import { appendTurn } from "./sessions.js";

const IDLE_MS = 10_000;
const EDITS = 15;
const MS_PER_TICK = 10;

async function meteredServer(scratch) {
  const events = new EventEmitter();
  const session = ({ file, info }) => events.emit(file, info);
  const { child, act } = await startServer(scratch, { listeners: { session } });
  const proc = (name) => readFileSync(`/proc/${child.pid}/${name}`, "utf8");
  return {
    stop: () => child.kill(),
    act: ({ file }, action) => act(file, action),
    cpuMs() {
      const [user, system] = proc("stat").split(" ").slice(13, 15).map(Number);
      return (user + system) * MS_PER_TICK;
    },
    megabytes: (field) => Math.round(proc("status").match(new RegExp(`${field}:\\s*(\\d+)`))[1] / 1024),
    /** Appends a turn, and resolves when the server has reported it. */
    async append(session) {
      const reports = on(events, session.file);
      const tokens = appendTurn(session);
      for await (const [info] of reports) if (info.recordedTokens === tokens) return;
    },
  };
}

export default async function run({ scratch, small, large }) {
  const server = await meteredServer(scratch);
  const [append, smallAppend] = await medians(15, [() => server.append(large), () => server.append(small)]);
  report("append to report, 100 MB / 10 MB", ratio(append, smallAppend), "about 1×");

  await sleep(IDLE_MS);
  const before = server.cpuMs();
  await sleep(IDLE_MS);
  report("idle: CPU time in 10 s", `${server.cpuMs() - before} ms`, "none");
  report("idle: memory, watching 110 MB of sessions", `${server.megabytes("VmRSS")} MB`);

  let view;
  const proposing = server.act(large, { type: "start" }).then((result) => (view = result));
  const delays = [];
  while (!view) delays.push((await Promise.all([timed(() => server.append(small)), sleep(25)]))[0]);
  await proposing;
  report("slowest append during a proposal on 100 MB", ms(Math.max(...delays)));
  report("the server's peak memory with that proposal", `${server.megabytes("VmHWM")} MB`);

  let text = "";
  const edit = () => {
    text += "More. ";
    return server.act(large, { type: "write", text });
  };
  const beforeEdits = server.cpuMs();
  report("re-check of an edited summary of 100 MB", ms((await medians(EDITS, [edit]))[0]), "under 100 ms");
  report("  in CPU time, on average", ms((server.cpuMs() - beforeEdits) / EDITS));
  server.stop();
}
