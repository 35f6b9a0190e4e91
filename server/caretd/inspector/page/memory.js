// The sessions, and what the chosen one remembers.

import { addressOf, shown } from "./address.js";
import { call } from "./api.js";
import { byId, card, drawOnChange, element, empty, link, number, prose, table } from "./dom.js";

const MAX_TURNS = 500;

function factsTable(facts) {
  const expiry = ({ expiresAt }) => (expiresAt ? new Date(expiresAt * 1000).toLocaleString("en-GB") : "never");
  const rows = facts.map((fact) => [
    element("code", fact.key),
    element("span.said", fact.value, fact.stale && element("span.badge.warning", "stale")),
    fact.source,
    fact.priority,
    expiry(fact),
  ]);
  return table(["Key", "Value", "Source", "Priority", "Expires"], rows);
}

function turnsCard({ turns, turnCount }, session, showsAll) {
  const rows = turns.map((turn) => [turn.role, element("span.said", turn.text)]);
  const rest = showsAll ? "Earlier ones are not kept." : link("Show all", addressOf({ view: "memory", session, turns: "all" }));
  return card(
    "Turns",
    turns.length < turnCount && element("p.more", `The last ${number(turns.length)} of ${number(turnCount)}. `, rest),
    turns.length ? table(["Role", "Text"], rows) : empty("No turns."),
  );
}

function sessionsCard(sessions, chosen) {
  const links = sessions.map((session) => {
    const choice = link(session, addressOf({ view: "memory", session }));
    choice.setAttribute("aria-current", session === chosen);
    return choice;
  });
  const none = "No session remembers anything yet. A prompt to an agent with hooks starts one, and so does its `remember`.";
  return card("Sessions", links.length ? element("p.choices", links) : element("p.empty", prose(none)));
}

function memoryCards(memory, session, showsAll) {
  const { items, summary, entities, mode } = memory;
  const named = entities.map((entity) => element("code.badge", entity.text));
  return [
    mode !== "auto" && element("p.notice", prose(`this session is pinned to the mode \`${mode}\`.`)),
    card("Facts", items.length ? factsTable(items) : empty("No facts.")),
    card("Summary of older turns", summary ? element("p.said", summary) : empty("No summary.")),
    card("Entities", named.length ? element("p.entities", named) : empty("No entities.")),
    turnsCard(memory, session, showsAll),
  ];
}

let first; // shown until one is chosen, even if another is written meanwhile

export async function showMemory() {
  const container = byId("memory");
  try {
    const { sessions } = await call("sessions");
    if (!sessions.includes(first)) first = sessions[0];
    const [{ session = first, turns }, address] = [shown(), location.hash];
    const memory = sessions.includes(session) && (await call("memory", { sessionId: session, turns: turns ? MAX_TURNS : undefined }));
    if (address !== location.hash) return;
    drawOnChange(container, [sessions.sort(), session, memory, turns], () => [
      sessionsCard(sessions, session),
      ...(memory ? memoryCards(memory, session, turns) : [session && empty(`The session ${session} holds nothing now.`)]),
    ]);
  } catch (error) {
    drawOnChange(container, error.message, () => [element("p.problem", prose(error.message))]);
  }
}
