// Builds elements. A string child becomes a text node, so users' text is never markup.

export const COLOURS = 5;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export const colour = (number) => `c${number % COLOURS}`;

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// A token's label above its id.
export function chip(label, id, number) {
  const below = id === null ? [] : [element("small", "", String(id))];
  return element("span", `chip ${colour(number)}`, element("bdi", "", label), ...below);
}

// One tokenizer's column. `fill` gives its headline figure and its contents.
export function panel(data, fill) {
  const [figure, ...contents] = data.error ? ["", element("p", "note", data.error)] : fill();
  const about = `${data.model}, ${counted(data.size, "id")}`;
  const name = element("div", "", element("h2", "", data.name), element("small", "", about));
  const heading = element("div", "heading", name, element("strong", "figure", figure));
  return element("section", "panel", heading, ...contents);
}
