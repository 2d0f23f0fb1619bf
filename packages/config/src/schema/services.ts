import * as v from "valibot";
import { fault, key, listOf, mapOf, oneOf, required, section, text, url, wholeNumber } from "./parts.ts";

const strings = mapOf(v.string("text"));

export const providerSchema = v.pipe(
  section({
    type: key(
      oneOf("openai", "azure", "anthropic"),
      'The API it speaks. "openai" (default) covers Ollama and llama.cpp.',
    ),
    baseUrl: required(url("https", "http"), "Where the API is."),
    apiKey: key(v.string("text"), 'Its key, best given as "${VAR}".'),
    bearerToken: key(v.string("text"), 'A token for the Authorization header, in place of a key. Best as "${VAR}".'),
    headers: key(strings, "Further headers for each request."),
    wireApi: key(oneOf("completions", "responses"), 'For openai and azure. Default "completions".'),
    azure: key(
      section({ apiVersion: key(text("a version"), "Calls a deployment with this API version.") }),
      "For azure.",
    ),
    maxPromptTokens: key(wholeNumber(1), "The model's context size, if it is not 128,000 tokens."),
    maxOutputTokens: key(wholeNumber(1), "The most tokens in one reply."),
    modelId: key(text("a model's name"), 'The well-known model that it serves, such as "gpt-5".'),
    wireModel: key(text("a model's name"), "The provider's own name for that model, such as an Azure deployment."),
  }),
  v.check(
    ({ type, azure }) => !azure || type === "azure",
    fault('"azure" has no effect on this type of provider.', 'Set type to "azure", or remove it.'),
  ),
  v.check(
    ({ type, wireApi }) => !wireApi || type !== "anthropic",
    fault('"wireApi" has no effect on an anthropic provider.', "Remove it."),
  ),
);

const serverKeys = section({
  type: key(oneOf("stdio", "local", "http", "sse"), 'Default "stdio" with a command, and "http" with a url.'),
  command: key(text("a program"), "The program that starts the server."),
  args: key(listOf(v.string("text"), "a list of arguments"), "Its arguments."),
  env: key(strings, "Its environment variables."),
  workingDirectory: key(text("a folder"), "Where it starts, from the project root."),
  url: key(url("https", "http"), "Where a running server is."),
  headers: key(strings, "Headers for each request to it."),
  tools: key(listOf(text("a tool's name"), "a list of names"), 'The tools of its own to offer. Default ["*"].'),
  timeout: key(wholeNumber(1, 2 ** 31 - 1), "Milliseconds that one call may take."),
});

export const serverSchema = v.pipe(
  serverKeys,
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const { type, command, args, env, workingDirectory, url, headers } = dataset.value;
    const local = command ?? args ?? env ?? workingDirectory ?? (type === "stdio" || type === "local");
    const remote = url ?? headers ?? (type === "http" || type === "sse");
    if ((command && !remote) || (url && !local)) return;
    const fix =
      'Give either "command" (with args, env, workingDirectory) or "url" (with headers), and a type to match.';
    addIssue({ message: fault("It is neither a local server nor a remote one.", fix) });
  }),
);

export const serverName = v.pipe(
  v.string(),
  v.regex(/^[\w-]+$/, fault("A server's name starts its tools' names.", 'Use only a-z, digits, "-" and "_".')),
);

export interface ServerBasics {
  tools: string[];
  timeout?: number;
}

/** An MCP server, with its defaults filled in. `workingDirectory` is relative to the project root. */
export type McpServer =
  | (ServerBasics & {
      type: "stdio";
      command: string;
      args: string[];
      env?: Record<string, string>;
      workingDirectory?: string;
    })
  | (ServerBasics & { type: "http" | "sse"; url: string; headers?: Record<string, string> });

export function completeServer({ type, command, url = "", ...rest }: v.InferOutput<typeof serverSchema>): McpServer {
  const tools = rest.tools ?? ["*"];
  if (command) return { type: "stdio", command, ...rest, args: rest.args ?? [], tools };
  return { type: type === "sse" ? "sse" : "http", url, ...rest, tools };
}
