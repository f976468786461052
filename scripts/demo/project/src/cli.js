import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildInvoices } from "./invoice.js";
import { minutesOf, parseRides } from "./rides.js";
import { formatPrice, priceOf } from "./tariff.js";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { lines: { type: "boolean" } } });
const rides = positionals.flatMap((file) => parseRides(readFileSync(file, "utf8")));

for (const invoice of buildInvoices(rides)) {
  console.log(`${invoice.rider}  ${invoice.rides.length} rides  ${formatPrice(invoice.total)} EUR`);
  for (const ride of values.lines ? invoice.rides : []) {
    const price = formatPrice(priceOf(ride));
    console.log(`  ${ride.id}  ${ride.startedAt}  ${ride.from} -> ${ride.to}  ${minutesOf(ride)} min  ${price}`);
  }
}
