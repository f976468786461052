// A newer agent than we have tested is written to as long as its records have the shapes that we know.
import type { Session } from "./agent.ts";

const numbersOf = (version: string): number[] => (/^\d+(\.\d+)*/.exec(version)?.[0] ?? "0").split(".").map(Number);

function isNewer(version: string, tested: string): boolean {
  const known = numbersOf(tested);
  const differences = numbersOf(version).map((number, index) => number - (known[index] ?? 0));
  return (differences.find(Boolean) ?? 0) > 0;
}

/**
 * What a session says of the version that wrote it. `strange` names its first record that we could not interpret.
 * In a tested version that is mere damage, which the agent skips as we do.
 */
export function versionNotes(
  agent: string,
  version: string | undefined,
  tested: string,
  strange?: string,
): Pick<Session, "untested" | "unknownShape"> {
  if (!version || !isNewer(version, tested)) return {};
  return {
    untested: `This session is from an untested version, ${agent} ${version}. Foldcheck was tested up to ${tested}.`,
    unknownShape: strange && `${agent} ${version} wrote ${strange}, which Foldcheck does not know.`,
  };
}
