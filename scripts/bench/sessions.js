// Sessions of any size, with the mix of a real one: mostly tool traffic, compacted when the window fills.
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { FORMATS, turn } from "../../test/support/sessions/index.js";

const PREFIX_TOKENS = 20_000;
const FULL_TOKENS = 165_000;
/** The id of a record, a reply or a call. */
const ID = /(?<=")(?:[\da-f]{8}-[\da-f-]{27}|(?:msg|toolu)_\w{20,})(?=")/g;

/** As Claude Code's Read tool gives a file. */
const numbered = (text) =>
  text
    .split("\n")
    .map((line, index) => `${String(index + 1).padStart(6)}→${line}`)
    .join("\n");

function workingTurn(number) {
  const { prompt, steps } = turn(number, { steps: 5, calls: 2, resultChars: 2000 + (number % 7) * 900 });
  const file_path = steps[0].calls[0].args.file_path.replace(/-\d+/, `-${number % 60}`);
  const edit = { file_path, old_string: `round(line${number})`, new_string: `line${number}` };
  const failed = `FAIL test/total-${number}.js\nAssertionError: expected 1999 but got 2000\n1 failed, 40 passed`;
  const test = { name: "Bash", args: { command: "npm test" } };
  const work = [
    { text: "Running the tests first.", calls: [{ ...test, result: failed, isError: true }] },
    { calls: [{ name: "Edit", args: edit, result: `The file ${file_path} has been updated.` }] },
    { calls: [{ ...test, result: "41 passed, 0 failed" }] },
  ];
  // Claude Code stores each result a second time, for its own display.
  for (const call of steps.flatMap(({ calls = [] }) => calls)) {
    call.detail = { file: { content: call.result } };
    call.result = numbered(call.result);
  }
  return { prompt, steps: steps.toSpliced(-1, 0, ...work) };
}

export const workingTurns = (count) => Array.from({ length: count }, (_, index) => workingTurn(index + 1));

/** A builder reads its whole file for each compaction. This one looks only at what it stored since the last. */
const forgetful = (Session) =>
  class extends Session {
    recent = [];
    records = () => this.recent;
    store(records) {
      this.recent.push(...records);
      return super.store(records);
    }
    compactRecent(summary) {
      this.resumeFrom(this.recent);
      const records = this.compaction(summary);
      this.recent = [];
      this.store(records);
    }
  };

/** Stops at the first point past `bytes` at which the context is nearly full. `tokens` is that fill. */
export function buildSession(place, bytes, number, { format = "claude-code", full = FULL_TOKENS } = {}) {
  const [Session, options] = FORMATS[format];
  const session = new (forgetful(Session))(place, { ...options, number });
  let tokens = PREFIX_TOKENS;
  function* play() {
    for (let count = 1; tokens < full || statSync(session.file).size < bytes; count++) {
      if (tokens >= full && session.compact) {
        session.compactRecent(`The user had the totals of ${count - 1} pages checked for rounding faults.`);
        tokens = PREFIX_TOKENS;
      }
      const next = workingTurn(count);
      for (const step of next.steps) {
        step.promptTokens = tokens;
        for (const { result } of step.calls ?? []) tokens += 30 + Math.ceil(result.length / 4);
      }
      yield next;
    }
  }
  return Object.assign(session.write(play()), { tokens });
}

/** Writes a Claude Code session again and again, with new ids, as one conversation of at least `bytes`. */
export function repeatSession(source, file, bytes) {
  const text = `${readFileSync(source, "utf8").trimEnd()}\n`;
  const [sessionId] = text.match(/(?<="sessionId":")[^"]+/);
  const [leaf] = text.match(/(?<="uuid":")[^"]+/g).slice(-1);
  const idIn = (copy, id) => (id === sessionId ? id : id.slice(0, -4) + copy.toString(16).padStart(4, "0"));
  writeFileSync(file, "");
  for (let copy = 0; statSync(file).size < bytes; copy++) {
    const renamed = text.replace(ID, (id) => idIn(copy, id));
    const joined = renamed.replace('"parentUuid":null', `"parentUuid":"${idIn(copy - 1, leaf)}"`);
    appendFileSync(file, copy ? joined : renamed);
  }
  return { file, sessionId };
}

/** Appends a prompt and a reply that raises the fill by 1,000 tokens, and gives the new fill. */
export function appendTurn(session) {
  session.tokens += 1000;
  const reply = { text: "Done.", calls: [], answered: [], promptTokens: session.tokens };
  session.store([...session.prompt("Carry on."), ...session.step(reply)]);
  return session.tokens;
}
