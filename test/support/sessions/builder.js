import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Writes a session of our own making in an agent's format, where that agent would keep it.
 *
 * A script is a list of turns: `{prompt, steps: [{text?, calls?, promptTokens?}]}`, where a call is
 * `{name, args, result?, isError?}`. A call without a result stays unanswered. A step without `promptTokens` records
 * the prefix plus a quarter of the characters so far. A turn without a prompt goes on with the last one.
 *
 * Each agent adds `path()`, `header()`, `prompt(text)`, `step(step)`, `compaction(summary)` and `rewinding(id)`,
 * which give lists of records, and `resumeFrom(records)`, which picks up the state of a file that someone else has appended to.
 */
export class Builder {
  /** The prompt size that the newest step recorded. */
  recordedTokens = null;
  prefixTokens = 5000;
  #contextChars = 0;
  #counter = 0;
  #clock = Date.parse("2026-03-02T09:00:00Z");

  /** `home` and `workspace` are folders, as in a scratch. Sessions of one agent differ by `number`. */
  constructor({ home, workspace }, { number = 1, file, ...options } = {}) {
    Object.assign(this, { home, workspace, number, options });
    this.sessionId = `${String(number).padStart(8, "0")}-0000-4000-8000-000000000000`;
    this.file = file ?? this.path();
  }

  /** Starts the file. */
  write(turns) {
    mkdirSync(dirname(this.file), { recursive: true });
    writeFileSync(this.file, "");
    this.store(this.header());
    return this.#play(turns);
  }

  /** Adds turns as the agent would after reopening the session, whatever has been appended meanwhile. */
  append(turns) {
    this.#resume();
    return this.#play(turns);
  }

  /** Adds the agent's own compaction, with this answer from its model. */
  compact(summary) {
    this.#resume();
    this.store(this.compaction(summary));
    this.#contextChars = summary.length;
    this.recordedTokens = null;
    return this;
  }

  /** Takes back the newest turn, whose prompt has the entry id `id`, and plays `turn` in its place. */
  rewind(id, turn, session) {
    this.#resume();
    this.store(this.rewinding(id, session));
    return this.#play([turn]);
  }

  /** Leaves half a record, as an agent that was killed while it wrote. */
  tear() {
    this.mend();
    appendFileSync(this.file, '{"type":"message","text":"never fini');
    return this;
  }

  /** Appends records as they are. */
  store(records) {
    appendFileSync(this.file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return this;
  }

  /** The file's records, without any line that is broken. */
  records() {
    return readFileSync(this.file, "utf8")
      .split("\n")
      .flatMap((line) => {
        try {
          return [JSON.parse(line)];
        } catch {
          return [];
        }
      });
  }

  newId() {
    return `${this.sessionId.slice(0, 24)}${String(++this.#counter).padStart(12, "0")}`;
  }

  now() {
    this.#clock += 1000;
    return new Date(this.#clock).toISOString();
  }

  header() {
    return [];
  }

  resumeFrom() {}

  /** Ends a torn line, as the agent would. */
  mend() {
    if (![10, undefined].includes(readFileSync(this.file).at(-1))) appendFileSync(this.file, "\n");
  }

  #resume() {
    this.mend();
    const records = this.records();
    const mark = records.map((record) => record.foldcheck ?? record.payload?.foldcheck).findLast(Boolean);
    if (mark?.tokens && mark.id !== this.seenMark)
      this.#contextChars = Math.max(0, mark.tokens - this.prefixTokens) * 4;
    this.seenMark = mark?.id;
    this.resumeFrom(records);
  }

  #play(turns) {
    for (const { prompt, steps = [] } of turns) {
      const records = prompt === undefined ? [] : this.prompt(prompt);
      this.#contextChars += prompt?.length ?? 0;
      for (const { text = "", calls = [], promptTokens } of steps) {
        this.recordedTokens = promptTokens ?? this.prefixTokens + Math.ceil(this.#contextChars / 4);
        const named = calls.map((call) => ({ id: `call_${this.number}_${++this.#counter}`, ...call }));
        const answered = named.filter((call) => call.result !== undefined);
        records.push(...this.step({ text, calls: named, answered, promptTokens: this.recordedTokens }));
        this.#contextChars += text.length;
        for (const { args, result = "" } of calls) this.#contextChars += JSON.stringify(args).length + result.length;
      }
      this.store(records);
    }
    return this;
  }
}
