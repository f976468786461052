import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import pRetry from "p-retry";
import { AGENTS, agentCommand } from "../../../scripts/tools/agents.js";
import { until } from "../until.js";

export const shellLine = (words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

/**
 * A real agent in a scratch HOME, talking to the mock. It follows one session: the first `run` starts it and later
 * ones resume it. Each agent adds:
 *   sessionFile()    where that session is stored
 *   adopt(file)      follow a copy of a session that was written elsewhere (Claude Code, Pi, Codex)
 *   open()           hold it open in a running process, until `close()`
 *   readCall(path)   a tool call, for a mock reply, that reads a file of the workspace
 *   compact(reply)   make the agent compact by itself, with this mock reply as its summary
 */
export class Driver {
  /** Set it to undefined to start another session. */
  sessionId;

  /** `args` go on every command line of the agent. */
  constructor(id, scratch, mock, { args = [] } = {}) {
    Object.assign(this, { id, scratch, mock, args });
    this.command = scratch.write(
      join(scratch.bin, AGENTS[id].command),
      `#!/bin/sh\nexec ${shellLine(agentCommand(id))} "$@"\n`,
    );
    chmodSync(this.command, 0o755);
  }

  /** Runs any command line of the agent. */
  exec(args, options) {
    return this.scratch.run(this.command, args, options);
  }

  /** Sends a prompt and waits for the agent to exit. `requests` are the turn requests that it made meanwhile. */
  async run(prompt, { args = [], env, mayFail = false } = {}) {
    const before = this.mock.turns.length;
    const result = await this.exec(this.commandLine(prompt, [...this.args, ...args]), { env });
    if (!mayFail) assert.equal(result.status, 0, `${this.id} failed:\n${result.stdout}\n${result.stderr}`);
    this.sessionId ??= this.sessionIdIn(result.stdout);
    return { ...result, requests: this.mock.turns.slice(before) };
  }

  /** Provokes a compaction in mid-turn: a tool call whose usage says that the context is all but full. */
  async compactAt(promptTokens, ...summaries) {
    this.mock.reply({ toolCalls: [this.readCall(this.scratch.write("notes.txt", "No notes yet.\n"))], promptTokens });
    this.mock.replyToSummary(...summaries);
    return this.run("Read notes.txt.");
  }

  /** Starts the terminal UI under `script`, which gives it a terminal, and waits until `isOpen(screen)`. */
  async openInTerminal(options, isOpen, quitKey = "\x03") {
    const line = [this.command, ...options, ...this.args];
    const args =
      process.platform === "darwin"
        ? ["-q", "/dev/null", ...line]
        : ["-qec", `stty cols 120 rows 40; exec ${shellLine(line)}`, "/dev/null"];
    const child = this.scratch.spawn("script", args, { env: { TERM: "xterm" }, stdio: ["pipe", "pipe", "ignore"] });
    let screen = "";
    child.stdout.on("data", (data) => {
      screen += data;
    });
    const closed = once(child, "close");
    await until(`${this.id} to open`, () => isOpen(screen));
    const close = async () => {
      // It quits on a second press of the key, but takes no keys until its screen is drawn.
      const pressing = setInterval(() => child.stdin.write(quitKey), 200);
      child.stdin.on("error", () => clearInterval(pressing));
      await closed.finally(() => clearInterval(pressing));
    };
    const submit = async (word) => {
      const from = screen.length;
      child.stdin.write(word);
      await until(`${this.id} to show what was typed`, () => screen.includes(word.at(-1), from));
      // An Enter that follows at once is taken for part of a paste.
      await sleep(500);
      child.stdin.write("\r");
    };
    const settle = async () => {
      for (let seen; seen !== screen.length; await sleep(500)) seen = screen.length;
    };
    return {
      close,
      submit,
      settle,
      press: (key) => child.stdin.write(key),
      screen: () => stripVTControlCharacters(screen),
    };
  }

  openTerminal() {
    return this.open();
  }

  /** Has a terminal that was cleared load the session again, and waits until it shows an earlier answer. */
  async resumeIn(terminal) {
    const from = terminal.screen().length;
    const hasResumed = () => terminal.screen().includes("Answered", from);
    // An agent drops a command that is typed before `/clear` has finished, which not all of them show.
    const attempt = async () => {
      await terminal.settle();
      if (!hasResumed()) await this.typeResume(terminal);
      await until(`${this.id} to resume`, hasResumed, 10_000);
    };
    await pRetry(attempt, { retries: 3, minTimeout: 0 });
  }

  typeResume(terminal) {
    return terminal.submit(`/resume ${this.sessionId}`);
  }

  /** Starts a process that speaks JSON Lines on its standard streams. */
  converse(args, env) {
    return new Conversation(this.scratch.spawn(this.command, args, { env }));
  }
}

class Conversation {
  /** Everything that the process has printed, parsed. */
  events = [];
  stderr = "";
  #child;
  #lines;
  #closed;

  constructor(child) {
    this.pid = child.pid;
    this.#child = child;
    this.#closed = once(child, "close");
    child.stderr.on("data", (data) => {
      this.stderr += data;
    });
    this.#lines = createInterface({ input: child.stdout }).on("line", (line) => {
      if (line.startsWith("{")) this.events.push(JSON.parse(line));
    });
  }

  send(value) {
    this.#child.stdin.write(`${JSON.stringify(value)}\n`);
  }

  /** The first matching event at or after the index `from`, which by default means one still to come. */
  async waitFor(matches, from = this.events.length) {
    for (let exited = false; ; ) {
      const found = this.events.slice(from).find(matches);
      if (found) return found;
      if (exited) throw new Error(`The agent exited before the awaited event.\n${this.stderr}`);
      exited = await Promise.race([once(this.#lines, "line").then(() => false), this.#closed.then(() => true)]);
    }
  }

  /** Sends a value and waits for its answer. */
  ask(value, matches) {
    this.send(value);
    return this.waitFor(matches);
  }

  /** Lets the agent quit as it normally does. */
  async close() {
    this.#child.stdin.end();
    await this.#closed;
  }

  /** Ends the agent as a crash would, leaving its pid and lock files behind. */
  async crash() {
    process.kill(-this.pid, "SIGKILL");
    await this.#closed;
  }
}
