// Session text as Markdown. HTML, links and images stay the text that they are.
import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";

const markdown = new MarkdownIt({ html: false, breaks: true }).disable(["link", "image", "autolink", "reference"]);

markdown.core.ruler.push("annotate", ({ tokens }) => {
  for (const token of tokens) {
    // Each block knows its lines, so that a span of the text can be found on the page.
    if (token.map) token.attrSet("data-lines", token.map.join("-"));
    // A message's headings are no part of the page's outline.
    if (token.type.startsWith("heading_")) {
      token.tag = "p";
      if (token.nesting === 1) token.attrSet("class", "heading");
    }
  }
});

export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => markdown.render(text), [text]);
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}
