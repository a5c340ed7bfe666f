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

/** Why a profile has no samples. Its other notes are about the samples that the filters left out. */
export function whyEmpty(notes: Note[]): string {
  const reason = notes.findLast(({ code }) => /^no-|^outside-range|^raw-expired|^clock-ahead/.test(code));
  return reason?.message ?? "No samples in this time range.";
}
