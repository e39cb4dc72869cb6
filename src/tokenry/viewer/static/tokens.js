// The coloured text and its ids, linked by pointer and keyboard.

import { COLOURS, colour, counted, element, panel } from "./dom.js";

const BATCH = 150; // drawn at a time; the rest is drawn as it scrolls into view
const LONGEST = 2000; // characters that are drawn of one cell
const HINT = "Point at a token, or press the arrow keys.";

// A scrolling box of `count` elements, which are made when they are first needed.
class Strip {
  constructor(className, label, count, make) {
    Object.assign(this, { count, make, items: [], box: element("div", `strip ${className}`) });
    Object.assign(this.box, { tabIndex: 0, role: "group", ariaLabel: label });
    this.box.onscroll = () => this.fill();
    this.extend(0);
    requestAnimationFrame(() => this.fill());
  }

  extend(wanted) {
    const end = Math.min(this.count, wanted + BATCH);
    for (let number = this.items.length; number < end; number++) {
      this.items.push(this.box.appendChild(Object.assign(this.make(number), { number })));
    }
  }

  fill() {
    const { box, items } = this;
    const near = () => box.scrollTop + 2 * box.clientHeight > box.scrollHeight;
    while (items.length < this.count && near()) this.extend(items.length);
  }

  // Highlights these elements, and scrolls this box alone to the first.
  mark(numbers, scroll) {
    for (const item of this.box.querySelectorAll(".on")) item.classList.remove("on");
    if (!numbers.length) return;
    if (numbers.at(-1) >= this.items.length) this.extend(numbers.at(-1));
    for (const number of numbers) this.items[number].classList.add("on");
    const top = this.items[numbers[0]].offsetTop - this.box.scrollTop;
    if (scroll && (top < 0 || top > this.box.clientHeight - 30)) this.box.scrollTop += top - 30;
  }
}

const range = (first, stop) => Array.from({ length: stop - first }, (_, n) => first + n);

function drawCell({ cells, first, stop }, number) {
  const text = cells[number];
  const tokens = range(first[number], Math.min(stop[number], first[number] + 2 * COLOURS));
  const cell = element("span", tokens.length ? colour(tokens[0]) : "dropped");
  for (const part of text.slice(0, LONGEST).split(/([ \t\n])/)) {
    const kind = { " ": "space", "\t": "tab", "\n": "newline" }[part];
    if (kind === "newline") cell.append(element("span", kind), part);
    else cell.append(kind ? element("span", kind, part) : part);
  }
  if (text.length > LONGEST) cell.append("…");
  if (tokens.length > 1) {
    // A grapheme that several tokens share is drawn whole, over a stripe for each.
    const width = 100 / tokens.length;
    const stripes = tokens.map((token, n) => `var(--${colour(token)}) 0 ${(n + 1) * width}%`);
    cell.style.background = `linear-gradient(to right, ${stripes})`;
  }
  return cell;
}

function describe({ ids, vocabulary }, token, text) {
  const [, spelling, bytes] = vocabulary[ids[token]];
  const fields = { id: String(ids[token]), token: spelling, bytes, text: `“${text.slice(0, 80)}”` };
  return Object.entries(fields).map(([name, value]) =>
    element("span", "", element("small", "", name), " ", element("bdi", "", value), " "),
  );
}

function fill(data) {
  const { ids, cells, first, stop } = data;
  const text = new Strip("text", `Tokens of ${data.name}`, cells.length, (n) => drawCell(data, n));
  const list = new Strip("ids", `Ids of ${data.name}`, ids.length, (n) =>
    element("span", colour(n), String(ids[n]), " "),
  );
  const detail = Object.assign(element("p", "detail", HINT), { ariaLive: "polite" });
  let current = -1;

  function select(token, pointed) {
    current = token;
    const covered = [];
    for (let n = stop.findIndex((end) => end > token); n >= 0 && first[n] <= token; n++) {
      if (stop[n] > token) covered.push(n);
    }
    text.mark(covered, pointed !== text);
    list.mark([token], pointed !== list);
    detail.replaceChildren(...describe(data, token, covered.map((n) => cells[n]).join("")));
  }

  function tokenAt(strip, { target, clientX }) {
    const item = target.closest(".strip > span");
    if (!item || strip === list) return item?.number;
    const { left, width } = item.getBoundingClientRect();
    const tokens = range(first[item.number], stop[item.number]);
    return tokens[Math.floor(Math.max(0, (clientX - left) / (width + 1)) * tokens.length)];
  }

  for (const strip of [text, list]) {
    strip.box.onmousemove = (event) => {
      const token = tokenAt(strip, event);
      if (token !== undefined && token !== current) select(token, strip);
    };
    strip.box.onkeydown = (event) => {
      const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: ids.length };
      if (!(event.key in moves && ids.length)) return;
      event.preventDefault();
      select(Math.max(0, Math.min(moves[event.key], ids.length - 1)));
    };
  }
  return [counted(data.count, "token"), text.box, list.box, detail];
}

export const drawTokens = (answer) => answer.map((data) => panel(data, () => fill(data)));
