import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import { useHasRole } from "../../api/me";
import { Copyable } from "../../ui/copyable";
import { Tabs } from "../../ui/tabs";
import { useInstance } from "../instance";

const OVER_HTTP = "Any MCP client";
const PROGRAMS: Record<string, string> = { "Claude Code": "claude", Codex: "codex" };

function OverHttp(): ReactNode {
  return (
    <>
      <Copyable label="Copy the address" text={`${location.origin}/mcp`} />
      <p className="muted">
        Have it send a creator's token as <code>Authorization: Bearer</code>.{" "}
        {useHasRole("admin") && <Link href="/tokens?new=1">Create a token</Link>}
      </p>
    </>
  );
}

export function ConnectAgent(): ReactNode {
  const mcpCommand = useInstance()?.mcpCommand;
  const [client, setClient] = useState("Claude Code");
  const program = PROGRAMS[client];
  return (
    <section className="card home-agent" aria-label="Connect an agent">
      <h2>Connect an agent</h2>
      <p className="muted">
        It builds drafts while you watch, and asks before it changes production.
      </p>
      {mcpCommand && (
        <Tabs
          label="Agent"
          tabs={[...Object.keys(PROGRAMS), OVER_HTTP]}
          chosen={client}
          onChoose={setClient}
        />
      )}
      {mcpCommand && program ? (
        <>
          <Copyable label="Copy the command" text={`${program} mcp add easel -- ${mcpCommand}`} />
          <p className="muted">
            Run this on the server's machine. Then ask: “In Easel, make a route that greets the
            caller.”
          </p>
        </>
      ) : (
        <OverHttp />
      )}
    </section>
  );
}
