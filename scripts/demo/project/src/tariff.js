import { minutesOf } from "./rides.js";

const UNLOCK = 1.0;
const PER_MINUTE = { classic: 0.1, electric: 0.23 };

export function priceOf(ride) {
  return UNLOCK + minutesOf(ride) * PER_MINUTE[ride.bike];
}

export const formatPrice = (euros) => (Math.floor(euros * 100) / 100).toFixed(2);
