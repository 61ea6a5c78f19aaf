// The official MCP clients, in each protocol era and over each transport.

import assert from "node:assert/strict";

import * as current from "@modelcontextprotocol/client";
import { StdioClientTransport as CurrentStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { easelBinary } from "./binary.js";

const CLIENT_INFO = { name: "easel-tests", version: "1.0.0" };

export const ERAS = {
  "2025-11-25": {
    makeClient: () => new Client(CLIENT_INFO),
    HTTP: StreamableHTTPClientTransport,
    stdio: StdioClientTransport,
  },
  "2026-07-28": {
    makeClient: () =>
      new current.Client(CLIENT_INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    HTTP: current.StreamableHTTPClientTransport,
    stdio: CurrentStdio,
  },
};

function makeTransport(easel, era, transport, { outputSchema = false }) {
  const Transport = ERAS[era][transport];
  if (transport === "stdio") {
    const args = ["mcp", "--data", easel.data, ...(outputSchema ? ["--output-schema"] : [])];
    return new Transport({ command: easelBinary(), args });
  }
  const headers = { authorization: `Bearer ${easel.agentToken}` };
  const path = outputSchema ? "/mcp?outputSchema=true" : "/mcp";
  return new Transport(new URL(path, easel.adminUrl), { requestInit: { headers } });
}

/**
 * Connects as the agent for the length of the test `t`. `call` gives a tool's JSON result, `text`
 * its text, `refused` the members of its refusal, and `refusal` the text of that. The option
 * `outputSchema` asks for structured results.
 */
export async function connectAgent(t, easel, era, transport, options = {}) {
  const client = ERAS[era].makeClient();
  t.after(() => client.close());
  await client.connect(makeTransport(easel, era, transport, options));

  async function answerOf(name, args, shouldFail) {
    const { content, isError = false, _meta } = await client.callTool({ name, arguments: args });
    assert.equal(content.length, 1);
    assert.equal(isError, shouldFail, `${name}: ${content[0].text}`);
    return { text: content[0].text, error: _meta?.["easel/error"] };
  }
  const textOf = async (...call) => (await answerOf(...call)).text;
  return {
    client,
    text: (name, args) => textOf(name, args, false),
    call: async (name, args) => JSON.parse(await textOf(name, args, false)),
    refused: async (name, args) => (await answerOf(name, args, true)).error,
    refusal: (name, args) => textOf(name, args, true),
  };
}
