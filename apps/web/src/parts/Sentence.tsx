/** A sentence from the server, in which a call's name stands between backticks. */
export function Sentence({ text }: { text: string }) {
  const pieces = text.split("`");
  // MySQL quotes names with backticks too, and then the pairs cannot be told apart.
  if (pieces.length % 2 === 0 || /\w`\w|`\.`|``/.test(text)) return <>{text}</>;
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}</>;
}
