// Entry point: the details of its own agent's records that a companion needs.
export { joinReminders, listLoadedTools } from "../agents/claude-code/setup.ts";
export { PLACEHOLDER as PI_UNDO_PLACEHOLDER } from "../agents/pi/write.ts";
