// Qwen Code's tools: those of Gemini CLI, some under other names. Its results have the same frame.
import type { Json } from "../../core/json.ts";
import type { ToolReader } from "../../core/session/tool-use.ts";
import { GEMINI_TOOLS, geminiTools, replaceAction } from "../gemini-cli/tools.ts";
import { questionAction, searchAction, subagentAction, taskListAction } from "../tools/actions.ts";
import { actionsFrom, type ToolTable } from "../tools/reader.ts";

const subagent = ({ description, prompt }: Json) => subagentAction(description, prompt);

const TOOLS: ToolTable = {
  ...GEMINI_TOOLS,
  edit: replaceAction,
  web_search: ({ query }) => searchAction(query),
  todo_write: ({ todos }) => taskListAction(todos),
  ask_user_question: ({ questions }) => questionAction(questions),
  task: subagent,
  agent: subagent,
};

export const qwenTools: ToolReader = { action: actionsFrom(TOOLS), result: geminiTools.result };
