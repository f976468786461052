export { Refusal, type Result, refusalAsResult } from "../deliver/result.ts";
