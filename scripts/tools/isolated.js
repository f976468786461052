// Usage: node scripts/tools/isolated.js COMMAND [ARG...]
// Runs the command where only loopback exists, so that no agent under test can reach a real service.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const UNSHARE = ["unshare", "-rn", "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];

/** The words to put before a command: none, with a warning, where the system has no network namespaces for us. */
export function isolation() {
  const [command, ...args] = UNSHARE;
  if (spawnSync(command, [...args, "true"]).status === 0) return UNSHARE;
  console.error("This system allows no network namespace (`unshare -rn`, `ip`), so the network stays reachable.");
  return [];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv.length < 3) {
    console.error("Usage: node scripts/tools/isolated.js COMMAND [ARG...]");
    process.exit(2);
  }
  const [command, ...args] = [...isolation(), ...process.argv.slice(2)];
  const { status, error } = spawnSync(command, args, { stdio: "inherit" });
  if (error) console.error(error.message);
  process.exit(status ?? 1);
}
