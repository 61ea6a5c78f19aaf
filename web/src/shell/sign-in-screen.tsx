import "./sign-in-screen.css";

import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";

import { Button } from "../ui/button";
import { Field } from "../ui/field";
import { useTitle } from "../ui/page";
import { Notice } from "../ui/states";
import { signInWithToken, useLink } from "./signing-in";

export function SignInScreen(): ReactNode {
  useTitle("Sign in");
  const linkRefusal = useLink((link) => link.refusal);
  const [token, setToken] = useState("");
  const signingIn = useMutation({ mutationFn: signInWithToken });

  function submit(event: FormEvent): void {
    event.preventDefault();
    signingIn.mutate(token.trim());
  }

  return (
    <main className="sign-in">
      <form className="card stack" onSubmit={submit}>
        <img src="/assets/icon.svg" alt="" width={40} height={40} />
        <h1>Sign in to Easel</h1>
        {linkRefusal && <Notice tone="bad">{linkRefusal}</Notice>}
        <Field label="Token" error={signingIn.error?.message}>
          {(control) => (
            <input
              {...control}
              className="input mono"
              type="password"
              autoComplete="current-password"
              autoFocus
              required
              value={token}
              onChange={(event) => setToken(event.target.value)}
            />
          )}
        </Field>
        <Button type="submit" look="primary">
          Sign in
        </Button>
      </form>
      <p className="muted">
        The first token is in the file <code>admin.token</code> of the server's data folder. Or run{" "}
        <code>easel open</code> for a link that signs you in.
      </p>
    </main>
  );
}
