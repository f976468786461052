// Neutral scripts for the builders: work on a small web shop, in which every message can be told from every other.
const AREAS = ["basket", "checkout", "invoices", "search", "stock", "vouchers", "reviews", "shipping"];

function listing(name, chars) {
  let text = "";
  for (let line = 1; text.length < chars; line++) {
    text += `export const ${name}_rule${line} = (order) => order.items.filter((item) => item.count > ${line});\n`;
  }
  return text;
}

/** Turn `number`: `steps` steps of `calls` parallel calls, whose results have about `resultChars`, then an answer. */
export function turn(number, { steps = 2, calls = 1, resultChars = 2000 } = {}) {
  const area = AREAS[number % AREAS.length];
  const read = (step, call) => ({
    name: "read_file",
    args: { file_path: `src/${area}/part-${number}-${step}-${call}.js` },
    result: listing(`${area}_${number}_${step}_${call}`, resultChars),
  });
  return {
    prompt: `Task ${number}: find out why the ${area} page shows the wrong total.`,
    steps: [
      ...Array.from({ length: steps }, (_, step) => ({
        text: `Reading part ${step + 1} of the ${area} code for task ${number}.`,
        calls: Array.from({ length: calls }, (_, call) => read(step + 1, call + 1)),
      })),
      {
        text: `The cause in task ${number} is that the ${area} code rounds each line before it adds them up, so the total drifts by a cent.`,
      },
    ],
  };
}

/** `count` turns, numbered from the option `from`. */
export const turns = (count, { from = 1, ...options } = {}) =>
  Array.from({ length: count }, (_, index) => turn(from + index, options));
