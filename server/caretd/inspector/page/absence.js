// "Why is X not here?", for one request.

import { amend, shown } from "./address.js";
import { call } from "./api.js";
import { element, empty, fill, prose } from "./dom.js";
import { itemRow } from "./result.js";

function verdictOf({ place, name, state, why, doubt, items }) {
  const badge = element(state === "kept" ? "span.badge" : "span.badge.warning", state);
  return element(
    "div.verdict",
    element("p", element("span.place", place), name && element("b", name), badge),
    element("p", prose(why)),
    doubt && element("p.notice", prose(`its file is doubtful: ${doubt}`)),
    items.map(itemRow),
  );
}

export function absencePanel(requestId) {
  const input = Object.assign(element("input"), { placeholder: "A name, a path or PATH:LINE", required: true });
  const form = element("form", element("label.wide", "Why is this not here?", input), element("button.primary", "Explain"));
  const answer = element("div");
  const explain = () => {
    answer.replaceChildren(empty("Looking…"));
    fill(answer, async () => {
      const { verdicts, notes } = await call("absence", { requestId, sought: input.value });
      return [...verdicts.map(verdictOf), notes.length > 0 && element("ul.notes", notes.map((note) => element("li", prose(note))))];
    });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    amend({ sought: input.value });
    explain();
  };
  input.value = shown().sought ?? "";
  if (input.value) explain();
  return element("div.absence", form, answer);
}
