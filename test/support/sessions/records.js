// Sessions written record by record, for shapes that the builders' scripts cannot express.
import { writeSession } from "./index.js";

export const REQUEST = "Mend the till, and keep prices in cents.";
const OPENING = [{ prompt: REQUEST, steps: [{ text: "I will look at the till." }] }];

/** Links each record to the one before it, in the way of the agent's format. */
const LINKS = {
  "claude-code": (record, id, parent) =>
    record.type === "queue-operation" ? record : { uuid: id, parentUuid: parent, isSidechain: false, ...record },
  "qwen-code": (record, id, parent) => ({ uuid: id, parentUuid: parent, ...record }),
  pi: (record, id, parent) => ({ id, parentId: parent, ...record }),
  "copilot-cli": (record, id, parent) => ({ id, parentId: parent, ...record }),
  "gemini-cli": (record, id) => ({ id, ...record }),
  codex: (record) => record,
};

/** A session with one short turn, and then these records. */
export function writeRecords(format, place, ...records) {
  const built = writeSession(format, place, OPENING);
  const idOf = (record) => record?.uuid ?? record?.id;
  let parent = idOf(built.records().findLast(idOf));
  for (const record of records.flat()) {
    const linked = LINKS[format](record, built.newId(), parent);
    parent = idOf(linked) ?? parent;
    built.store([linked]);
  }
  return built;
}

let calls = 0;

export const claude = {
  user: (content, fields) => ({ type: "user", message: { role: "user", content }, ...fields }),
  reply: (content, fields) => ({
    type: "assistant",
    message: { id: `reply-${++calls}`, role: "assistant", content },
    ...fields,
  }),
  attachment: (attachment) => ({ type: "attachment", attachment }),
  call(name, input, content, { isError, id = `use-${++calls}`, ...fields } = {}) {
    const result = { type: "tool_result", tool_use_id: id, content, is_error: isError };
    return [claude.reply([{ type: "tool_use", id, name, input }]), claude.user([result], fields)];
  },
  notice: (id, status, summary, result) =>
    `<task-notification>\n<task-id>${id}</task-id>\n<status>${status}</status>\n<summary>${summary}</summary>\n${result ? `<result>${result}</result>\n` : ""}</task-notification>`,
};

export const codex = {
  item: (payload) => ({ type: "response_item", payload }),
  event: (payload) => ({ type: "event_msg", payload }),
  user: (text) => codex.item({ type: "message", role: "user", content: [{ type: "input_text", text }] }),
  /** `between` are the records that Codex writes while the call runs. */
  call(name, input, output, ...between) {
    const call_id = `use-${++calls}`;
    const made =
      typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) };
    return [
      codex.item({ ...made, name, call_id }),
      ...between,
      codex.item({ type: `${made.type}_output`, call_id, output }),
    ];
  },
  /** What a script printed, in Codex's frame. */
  printed: (state, ...values) =>
    [`Script ${state}\nWall time 0.4 seconds\nOutput:\n`, ...values].map((value) => ({
      type: "input_text",
      text: typeof value === "string" ? value : JSON.stringify({ chunk_id: "c0ffee", ...value }),
    })),
};

export const copilot = {
  call(name, args, content, fields) {
    const toolCallId = `use-${++calls}`;
    return [
      { type: "assistant.message", data: { content: "", toolRequests: [{ toolCallId, name, arguments: args }] } },
      { type: "tool.execution_complete", data: { toolCallId, success: true, result: { content }, ...fields } },
    ];
  },
};
