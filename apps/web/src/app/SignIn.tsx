import { useState } from "preact/hooks";
import { apiUrl, request } from "../api/client";
import { Failure } from "../parts/Loaded";

/** Trades a token for a cookie that scripts cannot read. */
export function SignIn() {
  const [error, setError] = useState("");
  const submit = (form: HTMLFormElement) => {
    const token = String(new FormData(form).get("token")).trim();
    request(apiUrl("session"), { method: "POST", body: token }).then(
      () => location.reload(),
      (failure: Error) => setError(failure.message),
    );
  };
  return (
    <main>
      <form
        class="panel sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          submit(event.currentTarget);
        }}
      >
        <h1>Sign in to Dwell</h1>
        <label for="token">A token that may read, from the server's token file</label>
        <input id="token" name="token" type="password" autocomplete="current-password" required />
        {error && <Failure message={error} />}
        <button type="submit">Sign in</button>
      </form>
    </main>
  );
}

export function SignOutButton() {
  const [error, setError] = useState("");
  const signOut = () =>
    request(apiUrl("session"), { method: "DELETE" }).then(
      () => location.reload(),
      (failure: Error) => setError(failure.message),
    );
  return (
    <>
      {error && <Failure message={`You are still signed in. ${error}`} />}
      <button type="button" onClick={signOut}>
        Sign out{" "}
      </button>
    </>
  );
}
