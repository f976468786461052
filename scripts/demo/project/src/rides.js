export function parseRides(text) {
  const [, ...lines] = text.trim().split("\n");
  return lines.map((line) => {
    const [id, rider, from, to, startedAt, endedAt, bike] = line.split(",");
    return { id, rider, from, to, startedAt, endedAt, bike };
  });
}

const toTime = (stamp) => Date.parse(`${stamp.slice(0, 19)}Z`);

/** Every started minute counts. */
export function minutesOf(ride) {
  return Math.ceil((toTime(ride.endedAt) - toTime(ride.startedAt)) / 60_000);
}
