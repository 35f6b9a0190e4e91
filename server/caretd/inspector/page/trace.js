// One request in full.

import { absencePanel } from "./absence.js";
import { call } from "./api.js";
import { card, element, empty, milliseconds, number, prose, table } from "./dom.js";
import { NOT_STORED, budgetCard, itemsCard, keptPanel, modeLine, notices, tabs } from "./result.js";

const SECRET = "A cursor in a secret file";

const HOOK = "caretd/_hook";

export function kindOf({ method, params }) {
  return method === HOOK ? `${params.event} hook` : (params.direction ?? method.replace("caretd/", ""));
}

function placeOf({ textDocument, position }, root) {
  if (!textDocument) return "";
  const path = decodeURIComponent(textDocument.uri).replace(/^file:(\/\/\/(?=[a-z]:)|\/\/(?=\/))?/i, "");
  const folder = `${root.replaceAll("\\", "/")}/`;
  const relative = path.toLowerCase().startsWith(folder.toLowerCase()) ? path.slice(folder.length) : path;
  if (!position) return relative;
  const isEndOfLine = position.character >= 2 ** 31 - 1;
  return `${relative}:${position.line + 1}${isEndOfLine ? "" : `:${position.character + 1}`}`;
}

/** What a request is about, in a line. */
export function subjectOf(trace, root, shorten = (place) => place) {
  const { query, name, key, base, text, paths } = trace.params;
  if (trace.method === HOOK) return text || name || paths?.map(shorten).join(", ") || `${kindOf(trace)} in ${trace.params.host}`;
  const subject = query || name || shorten(placeOf(trace.params, root)) || key || base;
  // The cursor's file is named unless it is on a deny list.
  const isSecret = (trace.result ?? trace).warnings?.some((warning) => warning.startsWith("the cursor's file"));
  return subject || (trace.method !== "caretd/context" ? kindOf(trace) : isSecret ? SECRET : "No cursor or query");
}

function stagesCard(stageMs) {
  const stages = Object.entries(stageMs).filter(([stage]) => stage !== "total");
  const longest = Math.max(...stages.map(([, ms]) => ms));
  const rows = stages.map(([stage, ms]) => {
    const bar = element("i");
    bar.style.width = `${(100 * ms) / longest}%`;
    return element("li", element("span", stage), element("span.track", bar), element("span.ms", milliseconds(ms)));
  });
  return card("Time by stage", element("ul.stages", rows));
}

function fieldsPanel({ values, tables }) {
  const plain = values.map(([name, text]) => [element("code", name), element("span.said", text)]);
  const listed = tables.flatMap(({ name, total, columns, rows }) => [
    element("h3", `${name}: ${rows.length < total ? `the first ${number(rows.length)} of ` : ""}${number(total)}`),
    table(columns, rows.map((cells) => cells.map((text, at) => element(columns[at] === "place" ? "code" : "span.said", text)))),
  ]);
  if (!plain.length && !listed.length) return empty("None.");
  return element("div.fields", plain.length > 0 && table(["Field", "Value"], plain), listed);
}

const paramsTab = (trace) => ["params", "Parameters", fieldsPanel(trace.paramsFields)];
const absenceTab = ({ requestId }) => ["why", "Why not?", absencePanel(requestId)];
const badges = (...texts) => texts.filter(Boolean).map((text) => element("span.badge", text));

function contextParts(trace) {
  const { requestId, params, result, stageMs, switchedFrom } = trace;
  const allDropped = async () => (await call("dropped", { requestId })).dropped;
  return [
    modeLine(result, badges(switchedFrom && `switched from ${switchedFrom}`, params.sessionId && `session ${params.sessionId}`)),
    ...notices(result),
    element("div.overview", budgetCard(result), stagesCard(stageMs)),
    itemsCard(result, { allDropped, morePanels: [paramsTab(trace), absenceTab(trace)] }),
  ];
}

function hookParts(trace) {
  const { params, result, stageMs } = trace;
  const modeReason = `${result.tokens ? "added text" : "added nothing"}: ${result.reason}`;
  return [
    modeLine({ mode: kindOf(trace), modeReason }, badges(`session ${params.sessionId}`, milliseconds(stageMs.total))),
    result.tokens > 0 && budgetCard(result),
    itemsCard(result, { morePanels: [paramsTab(trace), absenceTab(trace)] }),
  ];
}

/** A lookup, a change to memory, or a request that was refused. */
function otherParts(trace) {
  const { result, error, hasText, resultFields, stageMs } = trace;
  const facts = [
    result.total !== undefined && `${number(result.total)} found`,
    result.tokens !== undefined && `${number(result.tokens)} tokens`,
    milliseconds(stageMs.total),
  ];
  const text = result.tokens !== undefined && ["text", "Exact text", hasText ? element("pre.exact", result.text) : empty(NOT_STORED)];
  const panels = [
    result.items && ["kept", `Items ${result.items.length}`, keptPanel(result.items)],
    hasText && text,
    !error && ["result", "Result", fieldsPanel(resultFields)],
    !hasText && text,
    paramsTab(trace),
    result.items && absenceTab(trace),
  ];
  return [
    modeLine({ ...result, mode: kindOf(trace), modeReason: facts.filter(Boolean).join(" · ") }),
    error && element("p.problem", prose(error)),
    ...notices(result),
    tabs(panels.filter(Boolean)),
  ];
}

export async function traceView(requestId, root) {
  const trace = await call("trace", { requestId });
  const [place, { query }] = [placeOf(trace.params, root), trace.params];
  const parts = trace.resultFields ? otherParts : trace.method === HOOK ? hookParts : contextParts;
  return [
    element("div.title", element("h2", place || subjectOf(trace, root)), element("span.id", requestId)),
    place && query && element("p.query", query),
    ...parts(trace),
  ];
}
