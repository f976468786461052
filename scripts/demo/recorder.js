// Plays a scripted conversation in the workspace. Its tools really run, so the results agree with the files.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { carryOut } from "./commands.js";

const CHARS_PER_TOKEN = 3.3;

export const tokensIn = (text) => Math.ceil(text.length / CHARS_PER_TOKEN);

export function writeText(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Collects `events`: {prompt}, {text, calls} and {summary}. A call is {tool, output, ...its arguments}. */
export class Recorder {
  events = [];

  constructor(workspace) {
    this.workspace = workspace;
  }

  user(prompt) {
    this.events.push({ prompt });
  }

  agent(text, ...calls) {
    this.events.push({ text, calls });
  }

  compaction(summary) {
    this.events.push({ summary });
  }

  read(path) {
    return { tool: "read", path, output: readFileSync(join(this.workspace, path), "utf8") };
  }

  write(path, content) {
    writeText(join(this.workspace, path), content);
    return { tool: "write", path, content };
  }

  edit(path, before, after) {
    const text = this.read(path).output;
    if (!text.includes(before)) throw new Error(`The demo's ${path} does not contain: ${before}`);
    this.write(path, text.split(before).join(after));
    return { tool: "edit", path, before, after };
  }

  bash(description, command) {
    return { tool: "bash", description, command, ...carryOut(this.workspace, command) };
  }

  /** Runs the workspace's tests, which must do what the script goes on to say that they did. */
  tests(expected) {
    const call = this.bash("Run the tests", "node --test-reporter=spec test/billing.js");
    if ((call.status === 0) !== (expected === "pass"))
      throw new Error(`The demo's tests should ${expected}:\n${call.output}`);
    return call;
  }

  addTest(name, ...lines) {
    const anchor = 'test("gives each rider';
    return this.edit("test/billing.js", anchor, `test("${name}", () => {\n  ${lines.join("\n  ")}\n});\n\n${anchor}`);
  }

  /** A task list in which the first `done` tasks are finished and the next one is under way. */
  todos(tasks, done) {
    const statusAt = (index) => (index < done ? "completed" : index === done ? "in_progress" : "pending");
    return { tool: "todos", todos: tasks.map((content, index) => ({ content, status: statusAt(index) })) };
  }

  /** A command that the person turned down, and what they typed in its place. It does not run. */
  refused(description, command, feedback) {
    return { tool: "bash", description, command, feedback };
  }
}
