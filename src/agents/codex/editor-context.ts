// Codex's editor extension and app put sections of context above the request, in the same text.

import { objects, text, tryParse } from "../../core/json.ts";
import type { Attachment } from "../../core/session/message.ts";
import { blockText, withoutBlocks } from "../../core/session/wrapper.ts";

const REQUEST = /^## My request(?: for Codex)?:/m;
const CONTEXT_BLOCKS = ["in-app-browser-context", "page-comment-context", "app-context"];
/** The sections that can also come with no request. */
const SECTION =
  /^# (?:Context from my IDE setup|In app browser(?: \(IAB\))?|Chrome tabs|Selected text|(?:Diff|Browser) comments|Response annotations|(?:Files|Applications) (?:mentioned|pasted) by the user|MCP app context|Failing PR checks):/m;
const OPENS_AS_CONTEXT = /^(?:##? [^\n]*:\r?(?:\n|$)|<[\w-]+[\s>]|The attached pasted text)/;
const COMMENT_HEADING = /^## (?:Comment|User Comment|Requested annotation) \d+.*$/m;

/** What the person wrote on a diff, a page or an earlier reply. */
function findComments(context: string): string[] {
  const annotations = objects(tryParse(blockText(context, "response-annotations")));
  const sections = context.split(new RegExp(`(?=${SECTION.source})`, "m"));
  const comments = sections
    .filter((section) => /^# (Diff|Browser) comments:/.test(section))
    .flatMap((section) => section.split(COMMENT_HEADING).slice(1))
    .map((comment) => /^Comment:(.*)/ms.exec(comment)?.[1] ?? "");
  return [...annotations.map(({ annotation, comment }) => text(annotation ?? comment)), ...comments];
}

/** The person's comments and request. `undefined` if the text is context alone. */
export function withoutEditorContext(message: string): string | undefined {
  const said = withoutBlocks(message, CONTEXT_BLOCKS).trim();
  if (!said) return message.trim() ? undefined : "";
  const pieces = OPENS_AS_CONTEXT.test(said) || said.search(REQUEST) === 0 ? said.split(REQUEST) : [said];
  if (pieces.length === 1 && said.search(SECTION) !== 0) return said;
  // A selection can hold the heading too, so Codex itself takes the last one.
  const request = pieces.length > 1 ? pieces.pop() : undefined;
  const words = [...findComments(pieces.join("")), request ?? ""].flatMap((each) => each.trim() || []).join("\n\n");
  return words || (request === undefined ? undefined : "");
}

/** The files that the editor names above the request, such as a long paste that it has saved. */
export function findMentionedFiles(message: string): Attachment[] {
  const section = /^# Files (?:mentioned|pasted) by the user:(.*?)^## My request/ms.exec(message)?.[1] ?? "";
  return [...section.matchAll(/^## (.*): (\S.*)$/gm)].map(([, name, location]) => ({
    kind: "document",
    name,
    location,
  }));
}
