// Where a session can be continued: in a new session of an agent, or as a text that the front end hands on.
import type { Agent } from "../../agents/agent.ts";
import { agents } from "../../agents/index.ts";
import { InputError } from "../../core/errors.ts";

export interface Destination {
  /** An agent's id, or `text`. */
  id: string;
  /** The new session's folder, if it is not the source's. */
  dir?: string;
}

const TEXT = "text";

/** The agents in whose own files a session can be made. */
export const creatingAgents = (): Agent[] => agents.filter(({ create }) => create);

/** `undefined` for the text alone. An agent that has no `create` is given the text by the front end. */
export function agentOf({ id }: Destination): Agent | undefined {
  const agent = agents.find((each) => each.id === id);
  if (agent || id === TEXT) return agent;
  throw new InputError(`There is no agent "${id}".`);
}
