/** One spelling for a model, whether it is named for Bedrock, Vertex or a router, with a date or with a window. */
export const normalizeModel = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^.*\/|^([a-z-]+\.)+(?=[a-z])|^zai-/, "")
    .replace(/\[\w+\]$/, "")
    .replace(/[@:].*$/, "")
    .replaceAll(".", "-")
    .replace(/(-(\d{8}|\d{4}-\d\d-\d\d|v1|preview))+$/, "");
