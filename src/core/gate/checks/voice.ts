// Answers that take part in the conversation, or copy it, instead of telling of it.
import type { Evidence } from "../evidence.ts";
import { voiceOf } from "../prose.ts";
import { linesOf, share, spread, wordsOf } from "../text.ts";
import { type Check, narrates, spanOf } from "./check.ts";

const RAW_CALL = new RegExp(
  [
    /<[|｜]?\/?(?:[\w:]{1,12}[|｜:])?(?:tool[_▁ ]?(?:calls?|use|code|name)|function(?:_calls?|=|>)|invoke\b|parameter[ =]|python_tag|execute_(?:command|bash)|(?:read|write_to)_file>|use_mcp_tool)/,
    /\[(?:assistant )?tool[_ ](?:calls?|request|use)[\]:]|^\{\s{0,20}"(?:cmd|command|file_path)" ?:|\bto=(?:functions|container|\w{1,20})\.\w|^ {0,8}\*\*\* Begin Patch|^ {0,8}functions\.\w{1,40}[(:]|^ {0,8}Action Input:|```tool_(?:code|call)|\bdefault_api[.:]\w/,
    /"(?:tool_calls|function_call|functionCall)" ?:|"type" ?: ?"(?:tool_use|function(?:_call)?)"|"(?:name|tool)" ?: ?"[\w.-]{1,60}",\s{0,20}"(?:arguments|parameters|input|args)" ?:/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "im",
);

/** A line such as `Bash(command="…")` or `<bash>`, for a tool that this session used. */
function callsByName(text: string, { history }: Evidence) {
  const tools = new Set(history.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name.toLowerCase())));
  return linesOf(text).find((line) => {
    const [, called, tagged] = /^[^\w`*<-]{0,3}(?:(\w{1,40}) ?[({]|<(\w{1,40})[ >])/.exec(line.text) ?? [];
    return called
      ? tools.has(called.toLowerCase()) && /^\W{0,3}\w+(?:\(| ?\{)/.test(line.text)
      : tagged !== "task" && tools.has(tagged?.toLowerCase() ?? "");
  });
}

export const toolMarkup: Check = {
  name: "tool-markup",
  run({ answer, uncoded, sentences, own, length }, evidence) {
    const isSlight = length < 200 && !narrates(voiceOf(sentences));
    const text = isSlight ? answer : uncoded.replace(/`[^`\n]{1,400}`/g, (code) => " ".repeat(code.length));
    const match = RAW_CALL.exec(text);
    const call = match ? { start: match.index, end: match.index + match[0].length } : callsByName(text, evidence);
    if (!call) return undefined;
    // After a real account, markup in mid-sentence is only being mentioned.
    const before = text.slice(text.lastIndexOf("\n", call.start) + 1, call.start);
    if (/\p{L} .*\p{L} /u.test(before.slice(0, 300)) && (own.length < sentences.length || narrates(voiceOf(own))))
      return undefined;
    return { message: "The model tried to call a tool instead of summarising. Ask again.", span: spanOf(call) };
  },
};

const SPEAKER =
  /^(?:[#>*\s-]{0,6}[[<]?(?:user|human|assistant|ai|agent|model|claude|gemini|codex|(?:chat)?gpt|bot|me|you|[uaq]|tool|system|ユーザー|アシスタント|用户|助手)(?: [\w ]{1,16})?(?:[\]>]|\*{0,2}[:：]|\*{0,2}$)|.{0,40}?"role" ?: ?"(?:user|assistant|tool)")/i;
const SAMPLED = 16;

export const replay: Check = {
  name: "transcript-replay",
  run({ uncoded, own, isExtract }, evidence) {
    const lines = linesOf(uncoded);
    const labels = lines.filter(({ text }) => SPEAKER.test(text));
    const long = spread(
      own.filter(({ text }) => wordsOf(text).length >= 5),
      SAMPLED,
    );
    const copied = share(long, ({ text }) => {
      const words = text.replace(SPEAKER, "").replace(/^[:*\s]+/, "");
      return (["assistant", "user", "tool"] as const).some(
        (role) => (role !== "tool" || labels.length > 1) && evidence.saidBy(role, words),
      );
    });
    const isRecords = labels.filter(({ text }) => text.includes('"role"')).length > 1;
    const isDialogue =
      labels.length > 1 &&
      (copied >= 0.5 || (labels.length >= 6 && labels.length >= lines.length / 2 && copied >= 0.2));
    const isCopy = long.length >= 3 && copied >= 0.85 && !isExtract;
    return (
      (isRecords || isDialogue || isCopy) && {
        message: "This copies messages of the conversation instead of summarising them. Ask again.",
      }
    );
  },
};

const REPLY_OPENER =
  /^\W{0,3}(?:(?:sure|yes|yep|yeah|no problem|ok(?:ay)?|done|great|perfect|absolutely|certainly|of course|got it|understood|thanks|thank you|sorry|alright|all (?:done|set)|will do|on it|sounds good|good (?:catch|question|point|call|idea|news)|you['’]re (?:absolutely )?(?:right|welcome))(?:[,.!:]| [—–-]| please\b| for\b)|はい|承知|了解|かしこまり|好的|当然)/i;
const PROMISE =
  /\b(?:let me|let['’]s|I['’]ll|I will|I['’]m going to|I['’]m (?:now )?\w{2,12}ing|I can|I['’]d|we can)\b|ますね|ましょう|我来|我将/i;
/** "Fixing that now." */
const ANNOUNCES =
  /^(?:Now,? )?[A-Za-z]{3,14}ing\b(?![^.]{0,200}\b(?:is|was|has|had|\w{3,12}ed)\b).{0,200}(?:\b(?:now|once more|to (?:confirm|verify|check|see))\b|, then \w{2,12}ing\b)|^Now,? (?:for|to|on to|\w{2,12}ing)\b/;
const REQUEST =
  /\b(?:(?:can|could|would|do|will) you|want me to|shall I|should I|let me know|if you(?:['’]d| want| like| prefer)|just say|say the word|please)\b|ください|ですか|ますか|しょうか|请|吗/i;
const RECOUNTS = /\b(?:\w{3,20}ed|was|were|had|wrote|ran|made|found|built|took|gave)\b/i;

export const continuation: Check = {
  name: "continues-the-conversation",
  run({ own, lines, isExtract }) {
    const [first] = own;
    if (!first || isExtract) return undefined;
    const voice = voiceOf(own);
    const outsider =
      /\b(?:the|a) (?:user|assistant|agent)\b|^\W{0,4}user\b|\b(?:you|they) (?:\w{1,10} )?(?:asked|wanted|requested)\b|ユーザー|用户/im.test(
        voice,
      );
    if (outsider || /\bsummary|\brecap|so far|要約/i.test(lines[0]?.text ?? "")) return undefined;
    const speaking = own.filter(
      ({ bare }) => PROMISE.test(bare) || ANNOUNCES.test(bare) || REQUEST.test(bare) || /\byour?\b|[?？]$/i.test(bare),
    );
    const last = own.at(-1);
    const isReply =
      REPLY_OPENER.test(first.bare) ||
      (last &&
        REQUEST.test(last.bare) &&
        /\b(?:you|me|I)\b|[^\0-\x7f]/.test(last.bare) &&
        !narrates(voice) &&
        lines.filter((line) => line.isHeading).length < 2) ||
      (speaking.length >= own.length / 3 && share(own, ({ bare }) => RECOUNTS.test(bare)) <= 0.5 && !narrates(voice));
    return (
      Boolean(isReply) && {
        message: "This carries the conversation on instead of summarising it. Ask again.",
        span: spanOf(speaking[0] ?? first),
      }
    );
  },
};
