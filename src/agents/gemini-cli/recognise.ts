import type { Json } from "../../core/json.ts";

export const isHeader = (record: Json): boolean => "sessionId" in record && "projectHash" in record;
