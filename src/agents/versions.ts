// Reading and writing go by the records' shapes. A version's number serves only the person's choice to be asked first.
import { compareVersions } from "../core/text/versions.ts";

/** A sentence, if the session was written by a later version than the one that Foldcheck was tested with. */
export function describeUntested(agent: string, version: string | undefined, tested: string): string | undefined {
  if (!version || !/^\d/.test(version) || compareVersions(version, tested) <= 0) return undefined;
  return `This session is from an untested version, ${agent} ${version}. Foldcheck was tested up to ${tested}.`;
}

/** A sentence, if a record cannot be replayed. Any other unknown record becomes an entry, and hinders nothing. */
export const describeUnknownShape = (agent: string, shape: string | undefined): string | undefined =>
  shape && `${agent} wrote ${shape}, which Foldcheck does not know.`;
