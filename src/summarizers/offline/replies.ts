// The agent's replies, and the statements in them that can be quoted.
import type { Statement } from "../../core/facts/statements.ts";

export interface AgentReply {
  text: string;
  /** 0 for what an earlier summary said without naming a turn. */
  turn: number;
  /** Where it is stored. Absent for what an earlier summary said. */
  line?: number;
  /** What the person typed, if this is the first reply to it. */
  prompt?: string;
  endsTurn: boolean;
}

export interface Candidate extends Statement {
  reply: AgentReply;
  /** It is in the agent's last message. */
  isLatest: boolean;
  /** An announcement or a question that later events overtook. Only the names in it are still worth anything. */
  isOvertaken: boolean;
  /** Said in passing, in the middle of work that has gone on since. */
  isAside: boolean;
  /** It makes sense only after the statement before it. */
  refersBack: boolean;
  /** The person's question, if it makes sense only after that. */
  answers?: string;
  weight: number;
}
