export { sourceAdvice } from "../propose/source-advice.ts";
