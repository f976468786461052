// The Gemini API parts that Gemini CLI and Qwen Code store.
export const ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";

export const replyParts = ({ text, calls }) => [
  ...(text ? [{ text }] : []),
  ...calls.map(({ id, name, args }) => ({ functionCall: { id, name, args } })),
];

export const resultPart = ({ id, name, result, isError }) => ({
  functionResponse: { id, name, response: { [isError ? "error" : "output"]: result } },
});
