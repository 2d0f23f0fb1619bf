// How each program talks to its model: what a request says, and how to answer it with a text, a tool call or an error.
// Every answer costs 100 tokens in and 10 out.

let serial = 0;
const nextId = (prefix) => `${prefix}_${++serial}`;
const named = (events) => events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const unnamed = (chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
const textIn = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n"));
const STATUS = { refuse: 400, busy: 429, limit: 429 };

/** A conversation is a list of `{ user }` and `{ result }`, oldest first. */
const claude = {
  program: "claude",
  serves: (path) => path.endsWith("/messages"),
  conversation: ({ messages }) =>
    messages
      .filter(({ role }) => role === "user")
      .flatMap(({ content }) => {
        const results = typeof content === "string" ? [] : content.filter(({ type }) => type === "tool_result");
        const user = textIn(content)
          .replace(/<system-reminder>.*?<\/system-reminder>/gs, "")
          .trim();
        return [...results.map((block) => ({ result: textIn(block.content ?? "") })), ...(user ? [{ user }] : [])];
      }),
  write: (path, content) => ["Write", { file_path: path, content }],
  shell: (command) => ["Bash", { command }],
  mcp: (tool, input) => [`mcp__squad__${tool}`, input],
  answer({ text, tool }, { model }) {
    const usage = { input_tokens: 100, output_tokens: 10 };
    const [start, delta] = tool
      ? [
          { type: "tool_use", id: nextId("toolu"), name: tool[0], input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(tool[1]) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return named([
      {
        type: "message_start",
        message: { id: nextId("msg"), type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: start },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ]);
  },
  error: (kind, message, seconds) => ({
    headers: kind === "limit" && {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": epochIn(seconds),
    },
    body: { type: "error", error: { type: kind === "refuse" ? "invalid_request_error" : "rate_limit_error", message } },
  }),
};

const codex = {
  program: "codex",
  serves: (path) => path.endsWith("/responses"),
  conversation: ({ input }) =>
    input.flatMap((item) =>
      item.role === "user"
        ? [{ user: textIn(item.content) }]
        : "output" in item
          ? [{ result: textIn(item.output) }]
          : [],
    ),
  write(path, content) {
    const lines = content.replace(/\n$/, "").replace(/^/gm, "+");
    return this.shell(`apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\nPATCH`);
  },
  shell: (cmd) => ["exec_command", { cmd, login: false }],
  mcp: (tool, input) => [tool, input, "mcp__squad"],
  answer({ text, tool }) {
    const id = nextId("resp");
    const item = tool
      ? {
          type: "function_call",
          call_id: nextId("call"),
          name: tool[0],
          arguments: JSON.stringify(tool[1]),
          namespace: tool[2],
        }
      : { type: "message", role: "assistant", id: nextId("msg"), content: [{ type: "output_text", text }] };
    return named([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", output_index: 0, item },
      {
        type: "response.completed",
        response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ]);
  },
  error: (kind, message, seconds) => ({
    body: {
      error:
        kind === "limit"
          ? { type: "usage_limit_reached", message, plan_type: "plus", resets_at: epochIn(seconds) }
          : { type: kind === "busy" ? "rate_limit_exceeded" : "invalid_request_error", message },
    },
  }),
};

const copilot = {
  program: "copilot",
  serves: (path) => path.endsWith("/chat/completions"),
  conversation: ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      role === "user" ? [{ user: textIn(content) }] : role === "tool" ? [{ result: textIn(content) }] : [],
    ),
  write: (path, text) => ["create", { path, file_text: text }],
  shell: (command) => ["bash", { command, description: "Run a command" }],
  mcp: (tool, input) => [`squad-${tool}`, input],
  answer({ text, tool }, { model }) {
    const call = tool && {
      index: 0,
      id: nextId("call"),
      type: "function",
      function: { name: tool[0], arguments: JSON.stringify(tool[1]) },
    };
    const chunk = { id: nextId("chat"), object: "chat.completion.chunk", created: 1, model };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    return `${unnamed([
      {
        ...chunk,
        choices: [{ index: 0, delta: { role: "assistant", ...(call ? { tool_calls: [call] } : { content: text }) } }],
      },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage },
    ])}data: [DONE]\n\n`;
  },
  error: (kind, message) => ({
    body: {
      error: {
        message,
        code: { refuse: "bad_request", busy: "rate_limited", limit: "user_weekly_rate_limited" }[kind],
      },
    },
  }),
};

const gemini = {
  program: "gemini",
  serves: (path) => path.endsWith(":streamGenerateContent"),
  conversation: ({ contents }) =>
    contents
      .filter(({ role }) => role === "user")
      .flatMap(({ parts }) =>
        parts.map(({ text, functionResponse }) =>
          functionResponse ? { result: JSON.stringify(functionResponse.response) } : { user: text ?? "" },
        ),
      ),
  write: (path, content) => ["write_file", { file_path: path, content }],
  shell: (command) => ["run_shell_command", { command }],
  mcp: (tool, input) => [`mcp_squad_${tool}`, { ...input, wait_for_previous: true }],
  answer: ({ text, tool }) =>
    unnamed([
      {
        candidates: [
          {
            content: { role: "model", parts: [tool ? { functionCall: { name: tool[0], args: tool[1] } } : { text }] },
            finishReason: "STOP",
          },
        ],
        usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
      },
    ]),
  error(kind, message, seconds) {
    const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${seconds}s` }];
    if (kind === "limit") {
      details.push({
        "@type": "type.googleapis.com/google.rpc.ErrorInfo",
        reason: "QUOTA_EXHAUSTED",
        domain: "cloudcode-pa.googleapis.com",
      });
      message = `You have exhausted your capacity on this model. Your quota will reset after ${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s.`;
    }
    const status = kind === "refuse" ? "INVALID_ARGUMENT" : "RESOURCE_EXHAUSTED";
    return { body: { error: { code: STATUS[kind], status, message, details: kind === "refuse" ? [] : details } } };
  },
};

export const WIRES = [claude, codex, copilot, gemini];

/** The status, headers and body of an error, imitated from each maker's format. */
export function errorOn(wire, { fail, seconds = fail === "limit" ? 3600 : 1 }) {
  const { headers, body } = wire.error(fail, `The scripted model answers with an error: ${fail}.`, seconds);
  return { status: STATUS[fail], headers: { ...(fail !== "refuse" && { "retry-after": seconds }), ...headers }, body };
}

function epochIn(seconds) {
  return Math.ceil(Date.now() / 1000) + seconds;
}
