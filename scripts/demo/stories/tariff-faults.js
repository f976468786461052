// The Claude Code session, second half: the other billing faults, and the refund list.
import { TASKS } from "./double-charges.js";

const REFUNDS = `import { readFileSync } from "node:fs";
import { isOpen, parseRides } from "./rides.js";
import { formatPrice, fullPriceOf, priceOf } from "./tariff.js";

const rides = process.argv.slice(2).flatMap((file) => parseRides(readFileSync(file, "utf8")));
const seen = new Set();

console.log(["account", "ride", "reason", "refund"].join(","));
for (const ride of rides.filter((row) => !isOpen(row))) {
  const reason = seen.has(ride.id) ? "charged twice" : priceOf(ride) === 0 ? "false start" : undefined;
  seen.add(ride.id);
  if (reason) console.log([ride.rider, ride.id, reason, formatPrice(fullPriceOf(ride))].join(","));
}
`;

const FALSE_START = `/** A bike that goes straight back into its dock was probably broken. */
const isFalseStart = (ride) => ride.from === ride.to && minutesOf(ride) <= 2;

export const priceOf = (ride) => (isFalseStart(ride) ? 0 : fullPriceOf(ride));

export function fullPriceOf(ride)`;

const priced = (s, district) => s.bash("Price every ride", `node src/cli.js --lines data/${district}.csv`);

function clockAndCents(s) {
  s.user(
    'Next one. From the ticket:\n\n"My October statement shows a ride of -39 minutes in the early hours of Sunday the 25th, and you seem to have paid me for it. Not complaining, but is that right?"\n\nIt was in the old town.',
  );
  s.agent("", s.read("data/oldtown.csv"), priced(s, "oldtown"));
  s.agent(
    "That is ride O-41171. It began at 02:51+02:00 and ended at 02:12+01:00, so it really took 21 minutes. toTime in src/rides.js cuts off the UTC offset and compares wall-clock times, which loses an hour when the clocks go back. In March the same fault would overcharge by an hour. Shall I parse the full timestamp, offset included?",
  );

  s.user("yes");
  s.agent(
    "",
    s.addTest(
      "measures a ride across the clock change",
      'const night = { startedAt: "2026-10-25T02:51:00+02:00", endedAt: "2026-10-25T02:11:00+01:00" };',
      'assert.deepEqual(totals(ride(night)), ["3.00"]);',
    ),
  );
  s.agent("", s.tests("fail"));
  const [oldParse] = s.read("src/rides.js").output.match(/Date\.parse\(.*\)/);
  s.agent("", s.edit("src/rides.js", oldParse, "Date.parse(stamp)"));
  s.agent("", s.tests("pass"), s.todos(TASKS, 2));
  s.agent(
    "Durations now use the real instants. Five October rides were affected, one in each district, and all were undercharged.",
  );

  s.user(
    "We won't claw those back, it's our mistake. Only ever refund, never re-bill. Now the totals that are a cent off.",
  );
  s.agent("", priced(s, "campus"));
  s.agent(
    "Prices are floating-point euros, and formatPrice rounds down. A 13 minute ride should cost 2.30, but 2.3 times 100 is 229.99999999999997, so it prints as 2.29. The error always favours the rider, so nobody is owed a refund for it. I can round to the nearest cent, or move to whole cents throughout. Which do you prefer?",
  );

  s.user("Whole cents. Money is always an integer in this codebase from now on, convert only when printing.");
  s.agent(
    "",
    s.addTest(
      "prices to the cent",
      'assert.deepEqual(totals(ride({ endedAt: "2026-10-05T08:13:00+02:00" })), ["2.30"]);',
    ),
  );
  s.agent("", s.tests("fail"));
  s.agent(
    "",
    s.edit("src/tariff.js", "const UNLOCK = 1.0;", "// Amounts are whole cents.\nconst UNLOCK = 100;"),
    s.edit("src/tariff.js", "classic: 0.1, electric: 0.23", "classic: 10, electric: 23"),
    s.edit("src/tariff.js", "(euros) => (Math.floor(euros * 100) / 100)", "(cents) => (cents / 100)"),
  );
  s.agent("", s.tests("pass"), priced(s, "campus"), s.todos(TASKS, 3));
  s.agent(
    "Every amount in src/tariff.js is now whole cents, and formatPrice is the only place that divides. The campus lines add up exactly to their totals.",
  );
}

function oddRides(s) {
  const putBack = (time) =>
    `assert.deepEqual(totals(ride({ to: "mill-lane", endedAt: "2026-10-05T${time}+02:00" })), ["0.00"]);`;

  s.user("Broken bikes: if it goes back into the same dock within 2 minutes, the ride is free, unlock fee included.");
  s.agent("", s.addTest("does not charge for a false start", putBack("08:01:30")));
  s.agent("", s.tests("fail"));
  s.agent("", s.edit("src/tariff.js", "export function priceOf(ride)", FALSE_START));
  s.agent("", s.tests("pass"), priced(s, "oldtown"));
  s.agent(
    "False starts are free now. I kept the ordinary price as fullPriceOf, because the refund list needs to know what was charged.",
  );

  s.user("Sorry, I just checked the terms and it's 3 minutes, not 2.");
  s.agent("", s.addTest("allows three minutes for a false start", putBack("08:03:00")), s.tests("fail"));
  s.agent("", s.edit("src/tariff.js", "minutesOf(ride) <= 2", "minutesOf(ride) <= 3"));
  s.agent("", s.tests("pass"), s.todos(TASKS, 4));
  s.agent("The limit is 3 minutes, inclusive. That takes October from 5 false starts to 10.");

  s.user("Now the rides with no end. I think it's only the airport.");
  s.agent("", s.read("data/airport.csv"), priced(s, "airport"));
  s.agent("", s.read("logs/airport.log"), s.read("logs/oldtown.log"));
  s.agent(
    "Only the airport has them: A-41060, A-41061 and A-41140. The log shows no lock event within 24 hours, after which a ride is exported with an empty ended_at. Its duration is then NaN, which turns the rider's whole invoice into NaN. Should such a ride get a flat fee, or be left off the invoice?",
  );

  s.user("Leave them off and list them for ops. Do not guess an end time, we got in trouble for that last year.");
  s.agent(
    "",
    s.addTest(
      "leaves out a ride that never ended",
      'assert.deepEqual(totals(ride(), ride({ id: "N-2", endedAt: "" })), ["2.00"]);',
    ),
  );
  s.agent("", s.tests("fail"));
  s.agent(
    "",
    s.edit("src/rides.js", "const toTime =", 'export const isOpen = (ride) => ride.endedAt === "";\n\nconst toTime ='),
    s.edit("src/invoice.js", "{ withoutRepeats }", "{ isOpen, withoutRepeats }"),
    s.edit("src/invoice.js", "withoutRepeats(rides)) {", "withoutRepeats(rides)) {\n    if (isOpen(ride)) continue;"),
    s.edit("src/cli.js", "{ minutesOf,", "{ isOpen, minutesOf,"),
    s.edit(
      "src/cli.js",
      "\nfor (const invoice",
      'for (const { id } of rides.filter(isOpen)) console.warn("Never ended:", id);\n\nfor (const invoice',
    ),
  );
  s.agent("", s.tests("pass"), priced(s, "airport"), s.todos(TASKS, 5));
  s.agent("Open rides are left off the invoice and named on stderr. No airport invoice is NaN any more.");

  s.user("Give me a full run of north and harbour so I can spot check a few against the tickets.");
  s.agent("", priced(s, "north"), priced(s, "harbour"));
  s.agent(
    "Both runs are above. N-41007 appears once, N-41020 and N-41021 are both billed, N-41050 is free, and N-41171 shows 21 minutes.",
  );
}

function refunds(s) {
  const list = () => s.bash("List the refunds", "node src/refunds.js data/*.csv");

  s.user("Those match. Refund list now please: one row per ride, with the reason.");
  s.agent("", s.write("src/refunds.js", REFUNDS));
  s.agent("", list());
  s.agent(
    "src/refunds.js lists 45 refunds: 35 rides that were charged twice and 10 false starts. The clock-change rides are not in it, since we never re-bill.",
  );

  s.user("Finance opens it in a German Excel, so use semicolons between the columns.");
  s.agent(
    "",
    s.edit("src/refunds.js", '"refund"].join(",")', '"refund"].join(";")'),
    s.edit("src/refunds.js", '))].join(",")', '))].join(";")'),
  );
  s.agent("", list(), s.todos(TASKS, 6));
  s.agent(
    "The columns are separated by semicolons. Amounts still use a decimal point, which a German Excel may read as a date, so ask finance to try the file before Friday.",
  );

  s.user("Will do. Update the README with the new rules, keep it short.");
  s.agent(
    "",
    s.edit(
      "README.md",
      "an e-bike 0.23 EUR.\n",
      "an e-bike 0.23 EUR.\n\n- A ride is billed once, however often its `ride_id` appears.\n- A bike returned to the same dock within 3 minutes is free.\n- A ride with no end is not billed, and is named on stderr.\n\n`node src/refunds.js data/*.csv` lists the refunds that are due.\n",
    ),
  );
  s.agent("The README has the three rules and the refund command.");

  s.user("Should we just raise the gateway timeout?");
  s.agent(
    "It would help, since the slow inserts all finished within 7 seconds, but any timeout can be exceeded. A unique index on ride_id makes a retry harmless whatever the timing. Both belong to the firmware team, and I would ask for the index first.",
  );

  s.user("I'll raise it with them. Don't commit anything, by the way, I want to read the diff myself first.");
  s.agent("I won't commit. The changes are in src/, test/billing.js and README.md.");

  s.user("Run the tests once more and tell me what's left.");
  s.agent("", s.tests("pass"));
  s.agent(
    "All 9 tests pass. The daily cap and the request for the unique index are left, and src/refunds.js has no test yet.",
  );

  s.user(
    "For the cap, product says 15 euros per account per day. Have a look at where it would go, but don't write it yet.",
  );
  s.agent("", s.read("src/invoice.js"), s.read("src/tariff.js"));
  s.agent(
    "It belongs in buildInvoices, because priceOf sees only one ride. I would group each account's rides by the local date on which they start, and limit each day to 1500 cents. One question for product first: does a family account get one cap, or one for each bike?",
  );
}

export function tariffFaults(s) {
  clockAndCents(s);
  oddRides(s);
  refunds(s);
}
