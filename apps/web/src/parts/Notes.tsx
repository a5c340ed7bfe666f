import type { Note } from "../api/types";

/** What weakens a result, shown with it. */
export function Notes({ notes }: { notes: Note[] | undefined }) {
  if (!notes?.length) return null;
  return (
    <ul class="notes" aria-label="Notes on this result">
      {notes.map((note) => (
        <li key={note.code + note.message} data-code={note.code}>
          {note.message}
        </li>
      ))}
    </ul>
  );
}
