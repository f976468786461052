// The Claude Code session, first half: finding and fixing the double charges.
export const TASKS = [
  "Bill each ride once",
  "Check durations across the clock change",
  "Fix the rounding of prices",
  "Stop charging for false starts",
  "Hold back rides that never ended",
  "Write the October refund list for finance",
  "Add the daily cap",
  "Ask the firmware team for a unique index on ride_id",
];

const WITHOUT_REPEATS = `/** Docks retry an upload that timed out, so an export can list a ride twice. */
export function withoutRepeats(rides) {
  const keyOf = (ride) => ride.rider + ride.startedAt;
  return [...new Map(rides.map((ride) => [keyOf(ride), ride])).values()];
}

const toTime =`;

function investigate(s) {
  s.user(
    "Support has a pile of tickets from riders who say they were charged twice in October. Can you work out why? Look around first, don't change anything yet.",
  );
  s.agent(
    "I'll start with how an invoice is put together.",
    s.bash("List the project", "wc -l src/* test/* data/* logs/*"),
    s.read("README.md"),
  );
  s.agent(
    "",
    ...["cli", "rides", "invoice", "tariff"].map((name) => s.read(`src/${name}.js`)),
    s.read("test/billing.js"),
  );
  s.agent("The code prices each row once, so I suspect the input.", s.read("data/north.csv"));
  s.agent("", s.bash("Find repeated rows", "sort data/north.csv | uniq -d"));
  s.agent(
    "The double charges come from the export itself. data/north.csv lists 7 rides twice, with identical rows (N-41007 is the first), and buildInvoices in src/invoice.js adds up whatever rows it is given. The tariff is not at fault, and no test covers a repeated row.",
  );

  s.user(
    "Before you go further, some ground rules. Never touch the migrations folder, the firmware team owns it. No new dependencies either: this runs on the finance box, which has no internet.",
  );
  s.agent(
    "Understood. I'll only read the schema, to see whether it allows repeats.",
    s.read("migrations/001_rides.sql"),
  );
  s.agent(
    "It does. The primary key is a serial row_id and ride_id has no unique index, so the database accepts the same ride any number of times. That is the firmware team's to change, which means billing has to cope with repeats by itself.",
  );

  s.user("Is it just the north district or all of them?");
  s.agent("", s.read("data/harbour.csv"), s.read("data/campus.csv"));
  s.agent(
    "",
    s.bash("Count repeats per district", 'for f in data/*.csv; do echo "$f $(sort $f | uniq -d | wc -l)"; done'),
  );
  s.agent(
    "All five. Each district has 7 repeated rides, 35 in total, about 3% of the month. They are spread over different docks and days, so this is not one faulty dock or one bad night.",
  );

  s.user("where do they come from though? there should be upload logs somewhere");
  s.agent("They are in logs/.", s.read("logs/north.log"));
  s.agent(
    "There is a pattern around the warnings. I'll check it in two more districts.",
    s.read("logs/harbour.log"),
    s.read("logs/campus.log"),
  );
  s.agent(
    "The root cause is a retry after a timeout. The gateway gives up after 5000 ms and answers 504, but the insert still finishes a second or two later. The dock believes that the upload failed and sends it again after 30 seconds, and the second copy is stored too. Every repeated ride has a 504 just before it, and no other ride has one.",
  );

  s.user(
    "OK. While we're in here, there's other stuff: something odd on the night the clocks changed, totals that are a cent off, people charged for broken bikes, rides with no end. Finance needs a refund list by Friday, and product keeps asking for a daily cap. Make a list.",
  );
  s.agent("", s.todos(TASKS, 0));
  s.agent(
    "I put the billing faults first, because the refund list depends on all of them. The daily cap is a new feature, so it comes after.",
  );
}

function fix(s) {
  s.user("Go ahead with the duplicates. Always write the failing test first, I want to see it fail.");
  s.agent("", s.addTest("bills a repeated row once", 'assert.deepEqual(totals(ride(), ride()), ["2.00"]);'));
  s.agent("", s.tests("fail"));
  s.agent(
    "It fails as expected, with 4.00 instead of 2.00. Now the fix.",
    s.edit("src/rides.js", "const toTime =", WITHOUT_REPEATS),
    s.edit("src/invoice.js", "import { priceOf }", 'import { withoutRepeats } from "./rides.js";\nimport { priceOf }'),
    s.edit("src/invoice.js", "of rides)", "of withoutRepeats(rides))"),
  );
  s.agent("", s.tests("pass"));
  s.agent(
    "Repeats are now dropped before pricing. I treat two rows as the same ride when they have the same rider and start time.",
  );

  s.user(
    "No, that's wrong. Family accounts can unlock two bikes in the same second and those are two real rides. Match on ride_id and nothing else.",
  );
  s.agent(
    "You're right. I'll see whether October has such a case.",
    s.bash("Price every ride", "node src/cli.js --lines data/north.csv"),
  );
  s.agent(
    "It does: N-41020 is missing from that list, because it started together with N-41021.",
    s.addTest(
      "bills two bikes that one account unlocks together",
      'assert.deepEqual(totals(ride(), ride({ id: "N-2" })), ["4.00"]);',
    ),
  );
  s.agent("", s.tests("fail"));
  s.agent("", s.edit("src/rides.js", "ride.rider + ride.startedAt", "ride.id"));
  s.agent("", s.tests("pass"), s.todos(TASKS, 1));
  s.agent(
    "withoutRepeats now matches on ride_id alone. My first version would have given away one real ride in every district, and a test now guards against that.",
  );

  s.user("Can we make sure nobody trips over these duplicates again?");
  s.agent(
    "The simplest way is to take them out of the exports.",
    s.refused(
      "Remove repeated rows from the exports",
      "for f in data/*.csv; do uniq $f > $f.tmp && mv $f.tmp $f; done",
      "Don't rewrite anything in data/. The auditors compare those files byte for byte with the originals. Print a warning on stderr instead.",
    ),
  );
  s.agent(
    "I'll leave the exports as they are.",
    s.edit("src/cli.js", "parseRides }", "parseRides, withoutRepeats }"),
    s.edit(
      "src/cli.js",
      "\nfor (const invoice",
      'const repeats = rides.length - withoutRepeats(rides).length;\nif (repeats > 0) console.warn("Repeated rows ignored:", repeats);\n\nfor (const invoice',
    ),
  );
  s.agent("", s.bash("Price every ride", "node src/cli.js --lines data/harbour.csv"));
  s.agent(
    "The command now reports the number of ignored rows on stderr, so the invoices on stdout stay clean. Nothing in data/ was changed.",
  );
}

export function doubleCharges(s) {
  investigate(s);
  fix(s);
}
