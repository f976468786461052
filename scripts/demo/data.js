// The made-up ride exports and upload logs that the demo's agent reads, with the faults that it goes on to find.
const DISTRICTS = ["north", "harbour", "campus", "oldtown", "airport"];
const DOCKS = ["mill-lane", "town-hall", "ferry-pier", "library", "market", "stadium", "clinic", "east-gate"];
const RIDES_PER_DISTRICT = 222;
const CLOCKS_GO_BACK = Date.parse("2026-10-25T01:00:00Z");
const MINUTE = 60_000;

/** Whole numbers below a limit, the same ones on every run. */
function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}

function localTime(time) {
  const hours = time < CLOCKS_GO_BACK ? 2 : 1;
  return `${new Date(time + hours * 60 * MINUTE).toISOString().slice(0, 19)}+0${hours}:00`;
}

function ridesOf(district, below) {
  const rides = Array.from({ length: RIDES_PER_DISTRICT }, (_, index) => ({
    id: `${district[0].toUpperCase()}-${41_000 + index}`,
    rider: `acct-${1100 + below(60)}`,
    from: DOCKS[below(DOCKS.length)],
    to: DOCKS[below(DOCKS.length)],
    start: Date.parse("2026-10-01T05:00:00Z") + (index * 200 + below(90)) * MINUTE + below(60) * 1000,
    length: (5 + below(40)) * MINUTE + below(60) * 1000,
    bike: below(3) === 0 ? "electric" : "classic",
    sentTwice: index % 31 === 7,
  }));
  // Two bikes on one account at once, a ride across the clock change, and a bike put straight back.
  Object.assign(rides[21], { rider: rides[20].rider, start: rides[20].start, from: rides[20].from });
  Object.assign(rides[171], { start: CLOCKS_GO_BACK - 9 * MINUTE, length: 21 * MINUTE, bike: "classic" });
  Object.assign(rides[50], { to: rides[50].from, length: 50_000 });
  Object.assign(rides[90], { to: rides[90].from, length: 160_000 });
  if (district === "airport") for (const index of [60, 61, 140]) Object.assign(rides[index], { to: "", length: 0 });
  return rides;
}

function exportOf(rides) {
  const rows = rides.flatMap(({ id, rider, from, to, start, length, bike, sentTwice }) => {
    const row = [id, rider, from, to, localTime(start), to ? localTime(start + length) : "", bike].join(",");
    return sentTwice ? [row, row] : [row];
  });
  return `ride_id,rider,dock_from,dock_to,started_at,ended_at,bike\n${rows.join("\n")}\n`;
}

function logOf(rides, below) {
  const lines = rides.flatMap(({ id, to, start, length, sentTwice }) => {
    const at = (seconds) => new Date(start + length + seconds * 1000).toISOString();
    const stored = (seconds, attempt, took) =>
      `${at(seconds)} INFO  stored ride=${id} dock=${to} attempt=${attempt} took=${took}ms`;
    if (!to) return [`${at(86_400)} WARN  no lock event after 24h, exporting as open ride=${id}`];
    if (!sentTwice) return [stored(1, 1, 20 + below(180))];
    const timeout = `${at(5)} WARN  gateway answered 504 after 5000ms, dock will retry ride=${id}`;
    return [timeout, stored(7, 1, 6000 + below(900)), stored(35, 2, 20 + below(180))];
  });
  return `${lines.join("\n")}\n`;
}

/** The data files' text, by their path in the workspace. */
export function dataFiles() {
  const below = seeded(20_261_025);
  return Object.fromEntries(
    DISTRICTS.flatMap((district) => {
      const rides = ridesOf(district, below);
      return [
        [`data/${district}.csv`, exportOf(rides)],
        [`logs/${district}.log`, logOf(rides, below)],
      ];
    }),
  );
}
