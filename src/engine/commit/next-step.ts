export { resumeCommand } from "../deliver/next-step.ts";
