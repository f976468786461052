// Answers that call a tool, or copy the conversation, instead of telling of it.

import { share, spread } from "../../lists.ts";
import { linesOf } from "../../text/sentences.ts";
import { blank } from "../../text/spans.ts";
import { wordsOf } from "../../text/words.ts";
import { perHistory } from "../evidence.ts";
import { voiceOf } from "../prose.ts";
import { anyOf } from "../vocabulary.ts";
import { type Check, narrates } from "./check.ts";

const RAW_CALL = anyOf(
  /<[|｜]?\/?(?:[\w:]{1,12}[|｜:])?(?:tool[_▁ ]?(?:calls?|use|code|name)|function(?:_calls?|=|>)|invoke\b|parameter[ =]|python_tag|execute_(?:command|bash)|(?:read|write_to)_file>|use_mcp_tool)/,
  /\[(?:assistant )?tool[_ ](?:calls?|request|use)[\]:]|^\{\s{0,20}"(?:cmd|command|file_path)" ?:|\bto=(?:functions|container|\w{1,20})\.\w|^ {0,8}\*\*\* Begin Patch|^ {0,8}functions\.\w{1,40}[(:]|^ {0,8}Action Input:|```tool_(?:code|call)|\bdefault_api[.:]\w/,
  /"(?:tool_calls|function_call|functionCall)" ?:|"type" ?: ?"(?:tool_use|function(?:_call)?)"|"(?:name|tool)" ?: ?"[\w.-]{1,60}",\s{0,20}"(?:arguments|parameters|input|args)" ?:/,
);

const isTool = perHistory((wanted: string, { activity }) =>
  activity.steps().some(({ call }) => call.name.toLowerCase() === wanted),
);
/** Such as `Bash(command="…")` or `<bash>`. */
const CALL_BY_NAME = /^[^\w`*<\n-]{0,3}(?:\w{1,12}[:.])?(?:(\w{1,40})(?:\(| ?\{)|<(\w{1,40})[ >])/gm;
/** In characters of prose: no more than a remark before a call. */
const SLIGHT = 300;

export const toolMarkup: Check = {
  name: "tool-markup",
  run({ answer, uncoded, sentences, length }, evidence) {
    const isSlight = length < SLIGHT && !narrates(voiceOf(sentences));
    const text = isSlight ? answer : uncoded.replace(/`[^`\n]{1,400}`/g, blank);
    const byName = isSlight ? [...text.matchAll(CALL_BY_NAME)] : [];
    const call =
      RAW_CALL.exec(text) ??
      byName.find(([, called, tagged]) => isTool((called ?? tagged ?? "").toLowerCase(), evidence));
    if (!call) return undefined;
    // In a real account, markup is only being mentioned if it stands in mid-line, or the session was about it.
    const before = text.slice(text.lastIndexOf("\n", call.index) + 1, call.index);
    if (!isSlight && (/[\p{L}*-]/u.test(before) || evidence.finder()(call[0].trim()))) return undefined;
    const span = { start: call.index, end: call.index + call[0].length };
    return {
      message: "The model tried to call a tool instead of summarising.",
      advice: "Ask again.",
      span,
      certain: true,
    };
  },
};

const SPEAKER =
  /^(?:[#>*\s-]{0,6}[[<]?(?:user|human|assistant|ai|agent|model|claude|gemini|codex|(?:chat)?gpt|bot|me|you|[uaq]|tool|system|ユーザー|アシスタント|用户|助手)(?: [\w ]{1,16})?(?:[\]>]|\*{0,2}[:：]|\*{0,2}$)|.{0,40}?"role" ?: ?"(?:user|assistant|tool)")/i;
/** How a model is shown the conversation. A weak one answers in the same form, with words of its own or of the brief. */
const TRANSCRIPT_TAG = /^<(?:transcript|user|assistant|tool-call|tool-result)>$/;
const SAMPLED = 16;

export const replay: Check = {
  name: "transcript-replay",
  run({ uncoded, sentences }, evidence) {
    const lines = linesOf(uncoded);
    const labels = lines.filter(({ text }) => SPEAKER.test(text));
    const long = spread(
      sentences.filter(({ text }) => wordsOf(text).length >= 5),
      SAMPLED,
    );
    const texts = long.map(({ text }) => text.replace(SPEAKER, "").replace(/^[:*\s]+/, ""));
    const isSpoken = (text: string) => evidence.saidBy("assistant", text) || evidence.saidBy("user", text);
    // A summary may quote tools at length, so their output counts only among other signs of a copy.
    const isSuspect = labels.length > 1 || share(texts, isSpoken) >= 0.4;
    const copied = isSuspect ? share(texts, (text) => isSpoken(text) || evidence.saidBy("tool", text)) : 0;
    const isRecords = labels.filter(({ text }) => /^\W{0,4}"role"/.test(text)).length > lines.length / 2;
    const isImitation = lines.filter(({ text }) => TRANSCRIPT_TAG.test(text)).length >= 3;
    const isCopy = labels.length > 1 ? copied >= 0.5 : long.length >= 3 && copied >= 0.85;
    return (
      (isRecords || isImitation || isCopy) && {
        message: "This copies messages of the conversation instead of summarising them.",
        advice: "Ask again.",
        certain: isRecords || isImitation,
      }
    );
  },
};
