// Building blocks. Every string becomes a text node; nothing is ever parsed as markup.

/** `element("p.note.small", "text", child, [children])`. Children that are null, undefined or false are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.flat().filter((child) => child != null && child !== false));
  return made;
}

export const byId = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const milliseconds = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString("en-GB");
export const empty = (text) => element("p.empty", text);
export const link = (text, href) => Object.assign(element("a", text), { href });
export const button = (text, onclick) => Object.assign(element("button.link", text), { onclick });
export const card = (title, ...content) => element("section.card", element("h3", title), ...content);

export function table(headings, rows) {
  const cell = (content, column) => {
    const made = element("td", content);
    made.dataset.heading = headings[column]; // for a narrow window, where the cells are stacked
    return made;
  };
  const head = element("thead", element("tr", headings.map((heading) => element("th", heading))));
  return element("table", head, element("tbody", rows.map((cells) => element("tr", cells.map(cell)))));
}

/** A reason, with the names that it has in backticks set as code. */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
}

const drawnFrom = new WeakMap();

/** Polling must not undo a selection or take the focus, so the same `data` is drawn once. */
export function drawOnChange(container, data, build) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(container) !== key) container.replaceChildren(...build().filter(Boolean));
  drawnFrom.set(container, key);
}

const latestFill = new WeakMap();

/** Put what `build` makes in `container`, or its error. A slow older call does not overwrite a newer one, and gives false. */
export async function fill(container, build) {
  const building = build().catch((error) => [element("p.problem", prose(error.message))]);
  latestFill.set(container, building);
  const content = await building;
  const isLatest = latestFill.get(container) === building;
  if (isLatest) container.replaceChildren(...content.filter(Boolean));
  return isLatest;
}
