// Stands in for the model APIs that the real Claude and Codex CLIs call.

import { sendJson, startMock } from "./mock-server.js";

export const INPUT_TOKENS = 1200;
export const OUTPUT_TOKENS = 34;

function claudeEvents({ text, shell, stop = shell ? "tool_use" : "end_turn" }, model) {
  const [block, delta] = shell
    ? [
        { type: "tool_use", id: "toolu_1", name: "Bash", input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify({ command: shell }) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  const usage = { input_tokens: INPUT_TOKENS, output_tokens: 0 };
  const message = { id: "msg_1", type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: stop },
      usage: { output_tokens: OUTPUT_TOKENS },
    },
    { type: "message_stop" },
  ];
}

function codexEvents({ text, shell }) {
  const item = shell
    ? {
        type: "function_call",
        call_id: "call_1",
        name: "exec_command",
        arguments: JSON.stringify({ cmd: shell }),
      }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  const usage = {
    input_tokens: INPUT_TOKENS,
    output_tokens: OUTPUT_TOKENS,
    total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
  };
  return [
    { type: "response.created", response: { id: "resp_1" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "resp_1", usage } },
  ];
}

const EVENTS_BY_PATH = { "/v1/messages": claudeEvents, "/v1/responses": codexEvents };

/**
 * Returns `{url, expect}`. `expect(...turns)` sets the answers to the next requests, of which the
 * last repeats, and returns the list to which those requests' bodies are added. A turn is `{text, stop?}`,
 * `{shell}` to call the CLI's shell tool, `{status, error}`, or `{hang: true}`.
 */
export async function startModelMock() {
  let turns = [{ text: "Nobody expected this request." }];
  let bodies = [];

  const { url } = await startMock((request, response) => {
    const eventsOf = EVENTS_BY_PATH[request.path];
    if (!eventsOf) return sendJson(response, { error: { message: "No such path" } }, 404);

    const body = JSON.parse(request.text);
    const turn = turns[bodies.length] ?? turns.at(-1);
    bodies.push(body);
    if (turn.hang) return;
    if (turn.error) {
      const error = { type: "invalid_request_error", message: turn.error };
      return sendJson(response, { type: "error", error }, turn.status);
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(turn, body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });

  function expect(...given) {
    turns = given;
    bodies = [];
    return bodies;
  }
  return { url, expect };
}
