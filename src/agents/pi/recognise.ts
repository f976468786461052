import type { Json } from "../../core/json.ts";

export const isHeader = (record: Json): boolean => record.type === "session" && "id" in record;
