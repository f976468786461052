import { count, type Json, text } from "../../core/json.ts";
import { ABOUT, type HistoryAnswer, type HistoryQuestion } from "../../core/session/history-tools.ts";
import { askHelper } from "../standalone/ask-helper.ts";

export interface HistoryTool {
  name: string;
  description: string;
  /** The JSON Schema of each argument. Only the first is required. */
  properties: Json;
  run(args: Json, session: string): Promise<HistoryAnswer>;
}

const session = { type: "string", description: `${ABOUT.session}. An empty string also means this conversation` };

const ask = (question: HistoryQuestion, args: Json, own: string) =>
  askHelper({ type: "history", session: own, question: { ...question, session: text(args.session) } });

export const TOOLS: HistoryTool[] = [
  {
    name: "foldcheck_recall",
    description: ABOUT.recall,
    properties: { query: { type: "string", description: ABOUT.query }, session },
    run: (args, own) => ask({ query: text(args.query) }, args, own),
  },
  {
    name: "foldcheck_read",
    description: ABOUT.read,
    properties: {
      line: { type: "integer", description: ABOUT.line },
      page: { type: "integer", description: ABOUT.page },
      session,
    },
    run: (args, own) => ask({ line: Number(args.line), page: count(args.page) || 1 }, args, own),
  },
];
