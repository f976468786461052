import assert from "node:assert/strict";
import { test } from "node:test";
import { buildInvoices } from "../src/invoice.js";
import { formatPrice } from "../src/tariff.js";

const ride = (changes) => ({
  id: "N-1",
  rider: "acct-1",
  from: "mill-lane",
  to: "town-hall",
  startedAt: "2026-10-05T08:00:00+02:00",
  endedAt: "2026-10-05T08:10:00+02:00",
  bike: "classic",
  ...changes,
});
const totals = (...rides) => buildInvoices(rides).map((invoice) => formatPrice(invoice.total));

test("charges the unlock fee and every started minute", () => {
  assert.deepEqual(totals(ride({ endedAt: "2026-10-05T08:09:01+02:00" })), ["2.00"]);
});

test("gives each rider an invoice of their own", () => {
  assert.deepEqual(totals(ride(), ride({ id: "N-2", rider: "acct-2" })), ["2.00", "2.00"]);
});
