const PIECE = 2 ** 15;

/** The text that `JSON.stringify` gives for an object, in pieces, so that no long string among its fields is copied whole. */
export function* jsonPieces(value: object): Generator<string> {
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  yield "{";
  for (const [index, [name, field]] of fields.entries()) {
    yield `${index ? "," : ""}${JSON.stringify(name)}:`;
    if (typeof field === "string") yield* stringPieces(field);
    else yield JSON.stringify(field);
  }
  yield "}";
}

function* stringPieces(text: string): Generator<string> {
  yield '"';
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + PIECE;
    // The halves of a surrogate pair would each be escaped.
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++;
    yield JSON.stringify(text.slice(from, to)).slice(1, -1);
  }
  yield '"';
}
