// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/**
 * A scripted model that speaks chat completions, Responses, Anthropic messages and Gemini's contents. Words in the prompt
 * steer it: `CALL <tool> <hex of JSON>`, `HOLD` and, for Codex, `PROPOSE`. `TWICE a b` makes the call a second
 * time, with `b` in place of `a`. It notes every wake that a request brings anew.
 */
import { httpServer } from "../support/net.ts";
import { until } from "../support/waiting.ts";

export const callWords = (tool, input) =>
  `CALL ${tool} ${new TextEncoder().encode(JSON.stringify(input)).toHex()}`;

const PLAN = "<proposed_plan>\n# Paint it\n</proposed_plan>";

const sse = (events) =>
  events.map((data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`).join(
    "",
  );

const newId = () => `id_${crypto.randomUUID().replaceAll("-", "")}`;

const STREAMS = {
  completions(calls, words, { aside, usage }) {
    const id = newId();
    const tool_calls = calls.map(({ name, json }, index) => (
      { index, id: newId(), type: "function", function: { name, arguments: json } }
    ));
    const chunk = (choice) => ({
      id,
      object: "chat.completion.chunk",
      model: "m",
      choices: [{ index: 0, ...choice }],
    });
    return sse([
      chunk({
        delta: { role: "assistant", ...(calls.length ? { content: aside, tool_calls } : { content: words }) },
      }),
      { ...chunk({ delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }), usage },
    ]) + "data: [DONE]\n\n";
  },
  responses(calls, words) {
    const response = { id: newId() };
    const usage = { input_tokens: 1_200, output_tokens: 34, total_tokens: 1_234 };
    const items = calls.map(({ namespace, name, script, json }) => ({
      call_id: newId(),
      namespace,
      name,
      ...(script ? { type: "custom_tool_call", input: script } : { type: "function_call", arguments: json }),
    }));
    const content = [{ type: "output_text", text: words }];
    if (!calls.length) items.push({ type: "message", role: "assistant", id: newId(), content });
    return sse([
      { type: "response.created", response },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { ...response, usage } },
    ]);
  },
  streamGenerateContent(calls, words) {
    const asked = calls.map(({ name, json }) => ({
      functionCall: { name, args: { ...JSON.parse(json), wait_for_previous: true } },
    }));
    const content = { role: "model", parts: calls.length ? asked : [{ text: words }] };
    return sse([{ candidates: [{ content, finishReason: "STOP" }] }]);
  },
  messages(calls, words, { aside }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const blocks = calls.map(({ name, json }) => [
      { type: "tool_use", id: newId(), name, input: {} },
      { type: "input_json_delta", partial_json: json },
    ]);
    const text = calls.length ? aside : words;
    if (text !== undefined) blocks.unshift([{ type: "text", text: "" }, { type: "text_delta", text }]);
    return sse([
      {
        type: "message_start",
        message: { id: newId(), type: "message", role: "assistant", model: "m", content: [], usage },
      },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
};

function toolsOf({ input = [], tools = input.flatMap((item) => item.tools ?? []) }) {
  return tools.flatMap((tool) =>
    tool.type === "namespace"
      ? tool.tools.map((each) => ({ ...each, namespace: tool.name }))
      : tool.functionDeclarations ?? tool.function ?? tool
  );
}

/** Codex's own models call MCP tools from a script, which only shows them the tools that its description declares. */
function callOf(tools, wanted, json) {
  const exec = tools.find(({ description }) => description?.includes(`mcp__inbox__${wanted}(`));
  if (exec) return { ...exec, script: `text(await tools.mcp__inbox__${wanted}(${json}))` };
  if (wanted === "exec") return { ...tools.find(({ name }) => name === wanted), script: JSON.parse(json) };
  const tool = tools.find(({ name }) => name?.match(`inbox.{1,2}${wanted}$`)) ??
    tools.find(({ name }) => name === wanted);
  return { name: wanted, ...tool, json };
}

/** The calls that a prompt asks for. */
function callsIn(text, tools) {
  const [, wanted, hex] = /CALL (\w+) (\w+)/.exec(text) ?? [];
  if (!wanted) return [];
  const json = new TextDecoder().decode(Uint8Array.fromHex(hex));
  const [, first, second] = /TWICE (\w+) (\w+)/.exec(text) ?? [];
  return [json, ...first ? [json.replaceAll(first, second)] : []].map((each) => callOf(tools, wanted, each));
}

export class Model {
  /** Each request of a turn: which process made it, what is new in it, and the whole of it. */
  requests: { by: string; text: string; body: unknown; tools: unknown[]; at: number }[] = [];
  /** Words that stand for the prompt in the next requests, one for each, which makes a turn of many calls. */
  script: string[] = [];
  /**
   * How every request of a turn is answered, until this is changed: with `words`, with an `error` (and its `type`, `status` and
   * `headers`), or after a `hold`. A word in the prompt would not do, since hosts send a failed or stopped prompt again with the next.
   * A chat completion can also have its `usage`, and an `aside` that comes before its tool calls. Anthropic's messages have the `aside` too.
   */
  answer = {};
  /** Whether a request with no tools is held, such as Pi's for a summary. */
  holdsSummaries = false;
  #hold = null;

  constructor(box) {
    this.base = httpServer(box, (request) => this.#answer(request)).url;
    box.defer(() => this.release());
  }

  /** The base URL for one process. Its name comes back with each request. */
  url(name) {
    return `${this.base}/${name}`;
  }

  async #answer(request) {
    const path = new URL(request.url).pathname.split("/");
    const stream = STREAMS[path.at(-1).split(":").at(-1)];
    if (!stream || request.method !== "POST") return new Response("{}", { status: 404 });
    const body = await request.json();
    const all = body.messages ?? body.input ?? body.contents;
    const fresh = all.slice(
      all.findLastIndex(({ role, type }) =>
        ["assistant", "model"].includes(role) || /^(function|custom_tool)_call$/.test(type)
      ) + 1,
    );
    const tools = toolsOf(body);
    const text = JSON.stringify(fresh.filter((item) => !item.tools));
    if (!tools.length && this.holdsSummaries) await (this.#hold = Promise.withResolvers()).promise;
    let calls = [];
    let words = text.includes("PROPOSE") ? PLAN : "Done.";
    // A request with no tools asks for a title, and so does one of Codex's that has some.
    if (tools.length && !text.includes("Do not answer the request.")) {
      this.requests.push({ by: path[1], text, body, tools, at: performance.now() });
      calls = callsIn(this.script.shift() ?? text, tools);
      const { error, status = 400, headers, hold, type: givenType } = this.answer;
      words = this.answer.words ?? words;
      if (hold || text.includes("HOLD")) await (this.#hold = Promise.withResolvers()).promise;
      if (error) {
        const type = givenType ?? (status === 429 ? "rate_limit_error" : "invalid_request_error");
        return Response.json({ type: "error", error: { type, message: error } }, { status, headers });
      }
    }
    return new Response(stream(calls, words, this.answer), {
      headers: { ...this.answer.headers, "content-type": "text/event-stream" },
    });
  }

  held() {
    return until(() => this.#hold, "a held turn");
  }

  release() {
    this.#hold?.resolve();
    this.#hold = null;
  }

  /** The process behind each wake with that reply. */
  wakes({ message_id }) {
    return this.requests.flatMap(({ by, text }) =>
      text.split(`(${message_id})\\nThis is the person's`).slice(1).map(() => by)
    );
  }

  woken(reply) {
    return until(() => this.wakes(reply).length, "a wake");
  }

  sees(words) {
    return until(() => this.requests.find(({ text }) => text.includes(words)), `the model to get "${words}"`);
  }
}
