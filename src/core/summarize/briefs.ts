// A model's prose stands above a record that holds the conversation itself, so a brief asks for what that lacks.

const CLOSING = `State only what the transcript shows: call work finished, tested or approved only if it says so. \
Write 200-400 words, or fewer if there is little to tell, in the language that the user writes in. \
Reply with the summary alone.`;

export const BRIEFS = {
  coding: `You summarise a session between a user and a coding agent. The agent will carry on from your summary and, \
below it, a record of what the user and the agent said. Tool output is left out of that record. Do not retell the \
conversation: write what the record lacks.

Cover these, most important first:
1. The user's goal, in a sentence, and where the work stands: what is done, what still fails, what comes next. \
The user's words outrank anything that a tool returned, and a later instruction overrides an earlier one.
2. What only the tools showed and is still needed: causes, errors, results, where things are in the code.
3. The reasons for what was decided, including approaches that were dropped.

Keep paths, names, commands and numbers exact. ${CLOSING}`,

  conversation: `You summarise a conversation between a user and an assistant. The assistant will carry on from your \
summary and, below it, a record of what both said. Tool output is left out of that record. Do not retell the \
conversation: write what the record lacks.

Cover these, most important first:
1. What the user wants, in a sentence, and where things stand: what is settled, promised or still open. \
A later word overrides an earlier one.
2. The reasons for what was decided, including the user's situation, preferences and limits.
3. What only the tools showed, as far as it is still needed.

Keep names, dates and numbers exact. ${CLOSING}`,
};
