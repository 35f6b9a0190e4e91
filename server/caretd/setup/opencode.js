// Written by `caretd setup`, and removed by `caretd setup --remove`.
// OpenCode has no command hooks, so this passes its events to `caretd hook opencode`. It only ever adds text.

import { spawn } from "node:child_process";

const launch = { LAUNCH };
const TIMEOUT_MS = 3000;
const TOOLS = ["edit", "write", "apply_patch", "patch", "grep", "bash", "shell"];

/** The text to add, which is empty on any fault. */
function ask(cwd, session_id, hook_event_name, fields) {
  const asking = new Promise((resolve) => {
    const [program, ...words] = launch.command;
    const options = { env: { ...process.env, ...launch.variables }, timeout: TIMEOUT_MS, windowsHide: true };
    // As it ends, OpenCode 2 signals its process group, which would lose the last reply.
    const child = spawn(program, words, { ...options, detached: process.platform !== "win32", stdio: ["pipe", "pipe", "ignore"] });
    child.on("error", () => resolve(""));
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd, ...fields }));
  });
  return asking.then((output) => JSON.parse(output).hookSpecificOutput.additionalContext).catch(() => "");
}

const harmless = (hook) => (...given) => hook(...given).catch(() => {});

/** What both versions of OpenCode have in common. */
function sessionsIn(cwd, startSource) {
  const sessions = new Map();
  const of = (id) => sessions.get(id) ?? sessions.set(id, { added: new Map() }).get(id);
  return {
    of,
    async prompt(id, prompt) {
      const session = of(id);
      const start = session.hasStarted ? "" : await ask(cwd, id, "SessionStart", { source: startSource });
      session.hasStarted = true;
      return start + (await ask(cwd, id, "UserPromptSubmit", { prompt }));
    },
    async tool(id, tool_name, tool_input, tool_response, exit_code) {
      return TOOLS.includes(tool_name) ? ask(cwd, id, "PostToolUse", { tool_name, tool_input, tool_response, exit_code }) : "";
    },
    compacted(id) {
      of(id).recap = ask(cwd, id, "SessionStart", { source: "compact" });
    },
    stopped(id) {
      const session = of(id);
      if (session.reply) session.sending = ask(cwd, id, "Stop", { last_assistant_message: session.reply });
      session.reply = "";
      return session.sending;
    },
    async close() {
      await Promise.all([...sessions.keys()].map(this.stopped));
    },
  };
}

/** Version 1. */
async function server({ directory }) {
  const sessions = sessionsIn(directory, "startup");
  return {
    "chat.message": harmless(async ({ sessionID }, { message, parts }) => {
      const own = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = own.length && (await sessions.prompt(sessionID, own.map((part) => part.text).join("\n")));
      // Parts are ordered by their ids.
      const id = `${parts.at(-1).id ?? `prt_${message.id}`}caretd`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),
    "tool.execute.after": harmless(async ({ tool, args, sessionID }, result) => {
      const text = await sessions.tool(sessionID, tool, args, result.output, result.metadata?.exit);
      if (text) result.output += `\n\n${text}`;
    }),
    "experimental.chat.system.transform": harmless(async ({ sessionID }, { system }) => {
      const recap = await sessions.of(sessionID).recap;
      if (recap) system.push(recap);
    }),
    "experimental.text.complete": harmless(async ({ sessionID }, { text }) => {
      sessions.of(sessionID).reply = text;
    }),
    event: harmless(async ({ event: { type, properties } }) => {
      if (type === "session.compacted") sessions.compacted(properties.sessionID);
      if (type === "session.idle") await sessions.stopped(properties.sessionID);
    }),
  };
}

/** Version 2. It stores no text beside a prompt, so that is added to each request, and is lost when it restarts. */
async function setup(context) {
  if (!context.session?.hook) return;
  const sessions = sessionsIn(context.location.directory, "clear");
  await context.session.hook("prompt", harmless(async ({ sessionID, messageID, prompt }) => {
    const text = await sessions.prompt(sessionID, prompt.text);
    if (text) sessions.of(sessionID).added.set(messageID, text);
  }));
  // The event that ends a compaction may come after the next request has been built.
  await context.session.hook("compaction", harmless(async ({ sessionID }) => {
    sessions.of(sessionID).wasCompacting = true;
  }));
  await context.session.hook("context", harmless(async ({ sessionID, system, messages }) => {
    const session = sessions.of(sessionID);
    for (const [at, message] of messages.entries()) {
      const text = session.added.get(message.id);
      if (text) messages[at] = { ...message, content: [...message.content, { type: "text", text }] };
    }
    if (session.wasCompacting) sessions.compacted(sessionID);
    session.wasCompacting = false;
    const recap = await session.recap;
    if (recap) system.push({ type: "text", text: recap });
  }));
  await context.tool.hook("execute.after", harmless(async (call) => {
    if (call.status !== "completed") return;
    const { content = [], metadata } = call.result;
    const text = await sessions.tool(call.sessionID, call.tool, call.input, content, metadata?.exit);
    const longer = typeof content === "string" ? `${content}\n\n${text}` : [...content, { type: "text", text }];
    if (text) call.result = { ...call.result, content: longer };
  }));
  harmless(async () => {
    for await (const { type, data } of context.event.subscribe()) {
      if (type === "session.text.ended") sessions.of(data.sessionID).reply = data.text;
      if (type === "session.execution.succeeded") sessions.stopped(data.sessionID);
    }
  })();
  return () => sessions.close();
}

export default { id: "caretd", server, setup };
