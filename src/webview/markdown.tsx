// Draws Markdown as elements. Every character stays in the page, in order, and only syntax is hidden. So marks keep
// their offsets, and a selection is a passage of the source. HTML, links and images are never read as such.
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { type Highlight, withMarks } from "./marked-text.tsx";

const parser = new MarkdownIt("zero").enable([
  "heading",
  "list",
  "fence",
  "table",
  "blockquote",
  "hr",
  "backticks",
  "emphasis",
]);

/** Other emphasis is shown as it was typed, since `__init__` and `*.ts` are more often names. */
const BOLD = "**";

interface Element {
  tag: string;
  props: Record<string, unknown>;
  children: ComponentChildren[];
}

export function drawMarkdown(source: string, marks: Highlight[]): ComponentChildren {
  const root: Element = { tag: "", props: {}, children: [] };
  const open = [root];
  let at = 0;

  const add = (child: ComponentChildren) => open.at(-1)?.children.push(child);
  /** The parser drops some text, such as a table's surplus cells, and no word may go unseen. */
  const skipTo = (end: number) => {
    const gap = source.slice(at, end);
    if (gap) add(/\p{L}/u.test(gap) ? withMarks(gap, marks, at) : <span class="syntax">{gap}</span>);
    at = end;
  };
  const addText = (text: string) => {
    text.split("\n").forEach((line, index) => {
      if (index) add(<br />);
      const start = line ? source.indexOf(line, at) : -1;
      if (start < 0) return;
      skipTo(start);
      add(withMarks(line, marks, start));
      at += line.length;
    });
  };
  const enter = (tag: string, props = {}) => open.push({ tag, props, children: [] });
  const leave = () => {
    const { tag, props, children } = open.pop() ?? root;
    add(h(tag, props, ...children));
  };

  function draw(token: Token): void {
    const { type, tag, nesting, markup, content, hidden, children } = token;
    if (type === "tr_close") skipTo(`${source}\n`.indexOf("\n", at));
    if (children) children.forEach(draw);
    else if ((tag === "em" || tag === "strong") && markup !== BOLD) addText(markup);
    else if (hidden) return;
    else if (type === "heading_open") enter("p", { class: "heading" });
    else if (nesting > 0) enter(tag, { start: token.attrGet("start") ?? undefined });
    else if (nesting < 0) leave();
    else if (type === "hr") add(<hr />);
    else if (type === "text") addText(content);
    else {
      enter(type === "fence" ? "pre" : "code");
      if (type === "fence") {
        const lead = source.indexOf("\n", source.indexOf(markup, at));
        if (lead >= 0 && /^\w*$/.test(token.info)) {
          skipTo(source.indexOf(markup, at));
          add(<span class="syntax">{source.slice(at, lead)}</span>);
          at = lead;
        }
      }
      addText(content.replace(/\n$/, ""));
      leave();
    }
  }
  parser.parse(source, {}).forEach(draw);
  skipTo(source.length);
  return root.children;
}
