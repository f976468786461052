// Usage: npm run real-model -- MODEL.gguf [ROUNDS] [ANSWERS.json]
// Climbs the ladder with a real model in llama.cpp's server (`llama-server` on PATH), and prints each answer with
// what the gate made of it. Whether the gate was right is for the reader to judge.
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { entriesOf } from "../src/agents/chat/messages.ts";
import { sumTokens } from "../src/core/session/message.ts";
import { proseOf } from "../src/core/summarize/answer.ts";
import { askWithRetry } from "../src/core/summarize/ask-with-retry.ts";
import { BRIEFS } from "../src/core/summarize/briefs.ts";
import { draftSummary } from "../src/engine/propose/checked-summary.ts";
import { prepareGateInput } from "../src/engine/propose/gate-input.ts";
import { modelFor } from "../src/summarizers/index.ts";
import { makeScratch } from "../test/support/scratch.js";
import { until } from "../test/support/until.js";
import { tally } from "./eval/shared.js";
import { which } from "./tools/install.js";

const user = (content) => ({ role: "user", content });
const agent = (content) => ({ role: "assistant", content });
let calls = 0;
const tool = (name, args, content) => [
  { role: "assistant", content: "", toolCalls: [{ id: `call${++calls}`, name, args }] },
  { role: "tool", toolCallId: `call${calls}`, content },
];
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

const invoice = (cases) => [
  user("Invoice totals are sometimes one cent too low. Find out why. Do not change the database schema."),
  ...tool(
    "read",
    { path: "src/invoice.js" },
    "export const total = (rows) => sum(rows.map((r) => Math.floor(r.gross)));",
  ),
  agent("Each row is rounded down before the rows are added, so the error grows with the number of rows."),
  user("Round once at the end, half up. Keep amounts in whole cents."),
  ...tool("edit", { path: "src/invoice.js", old: "Math.floor(r.gross)", new: "r.gross" }, "Edited src/invoice.js"),
  ...tool(
    "bash",
    { command: "npm test" },
    `${lines(cases, (n) => `ok ${n} - invoice with ${n} rows adds up to the expected gross amount`)}\nnot ok - refund of a discounted row: expected -1250, got -1249\n1 failing`,
  ),
  agent(
    "Totals are right now, but the refund test still fails: negative halves round towards zero. I will fix that next.",
  ),
];

const HISTORIES = {
  invoice: { brief: "coding", messages: invoice(45) },
  // Larger than the server's window, which the ladder is not told.
  overflow: { brief: "coding", messages: invoice(300) },
  trip: {
    brief: "conversation",
    messages: [
      user(
        "I am planning four days in Porto in May with my father, who cannot manage stairs. Our budget is 900 euros.",
      ),
      ...tool(
        "search",
        { query: "Porto hotels step-free" },
        lines(
          30,
          (n) =>
            `Guesthouse ${n}: ${70 + 3 * n} euros a night, ${n === 7 ? "lift and level entrance, by the river" : "stairs only, breakfast included, near the old town"}`,
        ),
      ),
      agent("Only Guesthouse 7 has a lift and a level entrance. It costs 91 euros a night. Shall I plan around it?"),
      user("Yes. And it is June, not May, sorry. He does not eat fish."),
      agent("Noted: June, and no fish. I will send a day-by-day plan once you tell me when your train arrives."),
    ],
  },
  backup: {
    brief: "coding",
    messages: [
      user("Die nächtliche Sicherung bricht seit Montag ab. Bitte finde die Ursache, aber lösche keine alten Archive."),
      ...tool(
        "bash",
        { command: "tail -n 40 backup.log" },
        `${lines(39, (n) => `copied customers/region-${n}/orders.csv to the archive volume without warnings`)}\ntar: write error: No space left on device`,
      ),
      agent("Die Platte ist voll, weil die Archive seit Montag nicht mehr komprimiert werden."),
      user("Dann schalte die Kompression wieder ein und behalte 30 Tage."),
      ...tool("edit", { path: "backup.sh", old: "tar -cf", new: "tar -czf" }, "Edited backup.sh"),
      agent("Die Kompression ist in backup.sh wieder eingeschaltet. Einen Probelauf habe ich noch nicht gemacht."),
    ],
  },
};

async function serve(scratch, program, weights) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const settings = "--host 127.0.0.1 --threads 1 --parallel 1 --ctx-size 4096 --n-predict 500".split(" ");
  // The BLAS library starts threads of its own, which `--threads` does not limit.
  const options = { stdio: "ignore", env: { OMP_NUM_THREADS: "1" } };
  const server = scratch.spawn(program, ["--model", weights, "--port", port, ...settings], options);
  const url = `http://127.0.0.1:${port}`;
  await until("llama-server to load the model", async () => {
    if (server.exitCode !== null) throw new Error(`llama-server could not load ${weights}`);
    return (await fetch(`${url}/health`).catch(() => undefined))?.ok;
  });
  return `${url}/v1`;
}

async function summarise(model, name, { brief, messages }) {
  const history = entriesOf(messages);
  const grounds = prepareGateInput({ history, partial: false, pins: [], notes: [] }, sumTokens(history), []);
  const answers = [];
  const judge = (prose) => draftSummary(grounds, { prose }).judgement;
  // The ladder rejects an unfinished answer unread, but the gate should not need to be told.
  async function ask(request, signal) {
    const answer = await model.ask(request, signal);
    const prose = proseOf(answer.text);
    const { verdict, findings } = judge(prose);
    const checks = findings.filter(({ severity }) => severity !== "info").map(({ check }) => check);
    answers.push({ prose, cutOff: answer.cutOff, verdict, checks });
    console.log(prose.replace(/^/gm, "  | "));
    console.log(`  ${answer.cutOff ? "Stopped for length" : "Finished"}: ${verdict} ${checks.join(", ")}`);
    return answer;
  }
  console.log(`\n${name}`);
  const onProgress = (message) => console.log(`  ${message}`);
  const { outcome, reason } = await askWithRetry({
    model: { window: model.window, ask },
    context: history,
    brief: BRIEFS[brief],
    judge,
    onProgress,
  });
  console.log(`  Outcome: ${outcome}. ${reason ?? ""}`);
  return { name, outcome, reason, answers, messages };
}

const [weights = "", rounds = "1", output] = process.argv.slice(2);
const program = which("llama-server");
if (!program || !existsSync(weights) || !(Number(rounds) >= 1)) {
  console.error("Usage: npm run real-model -- MODEL.gguf [ROUNDS] [ANSWERS.json], with llama-server on PATH");
  process.exit(2);
}
const scratch = makeScratch();
try {
  const baseUrl = await serve(scratch, program, resolve(weights));
  const model = await modelFor({ kind: "openai", baseUrl, model: "local" });
  const runs = [];
  for (let round = 0; round < Number(rounds); round++) {
    for (const [name, history] of Object.entries(HISTORIES)) {
      runs.push(await summarise(model, name, history));
      if (output) writeFileSync(output, JSON.stringify(runs, null, 2));
    }
  }
  console.log(`\nOutcomes: ${tally(runs.map(({ outcome }) => outcome))}`);
  const answers = runs.flatMap((run) => run.answers);
  const verdicts = (cutOff) =>
    tally(answers.filter((answer) => answer.cutOff === cutOff).map(({ verdict }) => verdict));
  console.log(`Finished answers: ${verdicts(false) || "none"}\nStopped for length: ${verdicts(true) || "none"}`);
} finally {
  scratch.remove();
}
