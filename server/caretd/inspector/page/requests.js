// The list of recent requests. It holds still while one is chosen, or while the pointer or the focus is on it.

import { addressOf, go, shown } from "./address.js";
import { call } from "./api.js";
import { byId, clock, element, empty, fill, milliseconds, number } from "./dom.js";
import { budgetBar } from "./result.js";
import { kindOf, subjectOf, traceView } from "./trace.js";

const PAGE = 50;
const MAX = 9_999;
const [list, follow, newer, older] = ["request-list", "follow", "newer", "older"].map(byId);
let limit = PAGE;
let latest = { traces: [], root: "" };
let listed = [];
let opened;

function requestRow(trace, root) {
  const size = trace.reason && !trace.tokens ? "nothing added" : trace.tokens !== undefined && `${number(trace.tokens)} tokens`;
  const outcome = trace.error ? "refused" : size;
  const row = element(
    "a.request",
    element("span.name", subjectOf(trace, root, (path) => path.split("/").pop())),
    element("time", clock(trace.time)),
    element(trace.error ? "span.facts.bad" : "span.facts", [trace.mode ?? kindOf(trace), outcome].filter(Boolean).join(" · ")),
    element("span.ms", milliseconds(trace.ms)),
    trace.budget > 0 && budgetBar(trace.sources, trace.tokens, trace.budget),
  );
  row.dataset.id = trace.requestId;
  row.href = addressOf({ request: trace.requestId });
  return row;
}

function drawList(traces) {
  const ids = (some) => some.map((trace) => trace.requestId).join();
  if (ids(traces) !== ids(listed)) list.replaceChildren(...traces.map((trace) => requestRow(trace, latest.root)));
  listed = traces;
}

async function draw() {
  const { traces, root } = latest;
  const chosen = shown().request;
  const isHeld = listed.length && (chosen || list.matches(":hover, :focus-within"));
  const top = traces.findIndex((trace) => trace.requestId === listed[0]?.requestId);
  const waiting = isHeld ? traces.filter((trace) => trace.time > listed[0].time).length : 0;
  if (!isHeld) drawList(traces.slice(0, limit));
  else if (top >= 0 && traces.length - top > listed.length) drawList(traces.slice(top, top + limit));
  newer.hidden = !waiting;
  newer.textContent = `Show ${number(waiting)} new`;
  older.hidden = !listed.length || !(traces.length > limit || traces.at(-1)?.time < listed.at(-1).time);
  follow.checked = !chosen;

  const wanted = chosen ?? listed[0]?.requestId ?? null;
  for (const row of list.children) row.setAttribute("aria-current", row.dataset.id === wanted);
  if (wanted === opened) return;
  opened = wanted;
  const none = "No requests yet. They appear here when an assistant, an editor or the command line asks caretd.";
  const isDrawn = await fill(byId("trace"), async () => (wanted ? traceView(wanted, root) : [empty(none)]));
  if (isDrawn) byId("trace").scrollTop = 0;
}

/** What was asked for while the daemon was away is an error, and is asked for again. */
export function reopenIfFailed() {
  if (byId("trace").querySelector(":scope > .problem:only-child")) opened = undefined;
}

export async function showRequests({ root }) {
  // One more than is listed tells whether there are older ones.
  const waiting = latest.traces.filter((trace) => trace.time > listed[0]?.time).length;
  const { traces } = await call("traces", { limit: Math.min(limit + waiting, MAX) + 1, allMethods: true });
  latest = { traces, root };
  draw();
}

follow.onchange = () => go({ request: !follow.checked && opened });
// Whoever unfolds or selects something is reading it, and the next request must not take it away.
byId("trace").onpointerdown = byId("trace").onkeydown = () => shown().request || go({ request: opened });
newer.onclick = () => {
  drawList(latest.traces.slice(0, limit));
  draw();
};
older.onclick = () => {
  limit = Math.min(2 * limit, MAX);
  showRequests(latest);
};
