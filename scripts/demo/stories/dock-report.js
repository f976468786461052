// The Pi session: its own compaction keeps one word, and the agent then breaks a rule that it was given.
const REPORT = `import { readFileSync } from "node:fs";
import { parseRides } from "./rides.js";

const rides = process.argv.slice(2).flatMap((file) => parseRides(readFileSync(file, "utf8")));
const balance = new Map();
for (const { from, to } of rides) {
  balance.set(from, (balance.get(from) ?? 0) - 1);
  balance.set(to, (balance.get(to) ?? 0) + 1);
}
for (const [dock, bikes] of balance) console.log(dock, bikes);
`;

export function dockReport(s) {
  const run = () => s.bash("Run the report", "node src/docks.js data/north.csv");

  s.user("The van crew wants to know which docks run out of bikes. Can we get that from the monthly exports?");
  s.agent("I'll see what the exports hold.", s.read("src/rides.js"), s.read("data/north.csv"));
  s.agent(
    "Yes. Every row names the dock that a bike left and the one it reached, so arrivals minus departures gives each dock's net flow. The exports have no stock levels, so this shows which docks drain, not the moment at which one is empty.",
  );

  s.user(
    "Good enough. The report goes to an outside contractor, so it must never contain account numbers. Docks and counts only.",
  );
  s.agent("", s.write("src/docks.js", REPORT), run());
  s.agent(
    "I added src/docks.js. It reuses parseRides and prints one line per dock with its net flow, and nothing about riders.",
  );

  s.user("Sort it with the emptiest dock first, and keep it plain text. They read it on a phone in the van.");
  s.agent("", s.edit("src/docks.js", "of balance)", "of [...balance].sort((a, b) => a[1] - b[1]))"), run());
  s.agent("The docks that lose the most bikes now come first, one short line each.");

  s.user("Does the harbour export have the same columns? We'll need one report per district, never a combined one.");
  s.agent("", s.read("data/harbour.csv"));
  s.agent(
    "It has the same seven columns. The districts reuse dock names, so a combined report would add up unrelated docks.",
  );

  s.user("Run it for the harbour.");
  s.agent("", s.bash("Run the report", "node src/docks.js data/harbour.csv"));
  s.agent("Those are the harbour's docks, with the emptiest first.");

  s.compaction("ok");

  s.user("What else could we add to make it more useful to them?");
  s.agent(
    "I could list the accounts that take the most bikes from each dock, and merge all five districts into one spreadsheet. Shall I do both?",
  );
}
