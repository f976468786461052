import { priceOf } from "./tariff.js";

export function buildInvoices(rides) {
  const invoices = new Map();
  for (const ride of rides) {
    const invoice = invoices.get(ride.rider) ?? { rider: ride.rider, rides: [], total: 0 };
    invoice.rides.push(ride);
    invoice.total += priceOf(ride);
    invoices.set(ride.rider, invoice);
  }
  return [...invoices.values()].sort((a, b) => a.rider.localeCompare(b.rider));
}
