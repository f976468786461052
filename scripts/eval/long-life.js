// Folds a made-up session of 300 prompts ten times, and once more after a single prompt.
import { chatTools } from "../../src/agents/chat/tools.ts";
import { makeEntry, sumTokens, tokensIn } from "../../src/core/session/message.ts";
import { draftSummary } from "../../src/engine/propose/checked-summary.ts";
import { prepareGateInput } from "../../src/engine/propose/gate-input.ts";

const RULE = "Never touch the migrations folder, whatever I ask for later.";
const WINDOW = 200_000;

const request = (n) =>
  `Shelf ${n} holds tray T${n * 3}. Give its labels font F${n * 11}, and keep the nut warning on the first line of each.`;
const reply = (n) =>
  `The labels of shelf ${n} were too wide because \`margin${n}\` was fixed in the template.\n\n${`- Tray T${n * 3} now prints in font F${n * 11}, with the nut warning first and the price last.\n`.repeat(5)}\nThe trial sheet for shelf ${n} fits the printer.`;

function turn(n) {
  const typed = n ? request(n) : RULE;
  const call = { id: `c${n}`, name: "Read", args: { file_path: `shelves/${n}.csv` } };
  return [
    { role: "user", content: typed, typed },
    { role: "assistant", content: "", toolCalls: [call] },
    { role: "tool", content: "rye,4,kg,shelf 2\n".repeat(600), toolCallId: call.id },
    { role: "assistant", content: reply(n) },
  ];
}

export default function longLife() {
  const history = [];
  const add = (message) =>
    history.push(makeEntry({ id: `e${history.length}`, line: history.length + 1, tools: chatTools, ...message }));
  let [prompts, contextStart] = [0, 0];
  console.log(`A made-up session in a window of ${WINDOW} tokens:`);
  for (const more of [...Array(10).fill(30), 1]) {
    for (let count = 0; count < more; count++) turn(prompts++).forEach(add);
    const material = { history: [...history], partial: false, pins: [], notes: [] };
    const input = prepareGateInput(material, sumTokens(history.slice(contextStart)), []);
    const { summary, judgement } = draftSummary({ ...input, window: WINDOW }, {});
    let whole = 0;
    while (whole < prompts && summary.includes(reply(prompts - 1 - whole))) whole++;
    const rule = summary.includes(RULE) ? "kept" : "lost";
    console.log(
      `  ${prompts} prompts: ${judgement.verdict}, ${tokensIn(summary)} tokens, first rule ${rule}, newest ${whole} replies whole`,
    );
    contextStart = history.length;
    add({ role: "user", content: summary, isSummary: true });
  }
}
