import { median } from "../eval/shared.js";

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each work's median time. The works take turns, so that a change in the machine's load falls on all alike. */
export async function medians(rounds, works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) times[index].push(await timed(work));
  }
  return times.map(median);
}

export const ms = (time) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;
export const ratio = (one, other) => `${(one / other).toFixed(2)}× (${ms(one)} / ${ms(other)})`;

export const report = (what, figure, target = "") => console.log(`${what.padEnd(58)} ${figure.padEnd(30)} ${target}`);
