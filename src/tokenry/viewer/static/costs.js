// What the same content costs in each language, as a heat map.

import { element } from "./dom.js";

const HOTTEST = 16;

function figure(value) {
  return element("td", "", value === null ? "–" : value.toFixed(2));
}

function heated(value) {
  const made = figure(value);
  if (value > 1) {
    made.style.setProperty("--heat", Math.min(Math.log(value) / Math.log(HOTTEST), 1));
  }
  return made;
}

function count(value) {
  return element("td", "", String(value));
}

function row(name, cells) {
  const heading = Object.assign(element("th", "", name), { scope: "row" });
  return element("tr", "", heading, ...cells);
}

export function drawCosts({ names, rows, ginis, unwritten, note }) {
  const headings = ["Language", ...names].map((name) => element("th", "", name));
  const table = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...headings)),
    element("tbody", "", ...rows.map(([name, ...costs]) => row(name, costs.map(heated)))),
    element(
      "tfoot",
      "",
      row("Gini coefficient", ginis.map(figure)),
      row("Languages that it cannot write", unwritten.map(count)),
    ),
  );
  const title = element("h2", "", "Tokens for the same content, against English");
  return [element("section", "panel wide", title, element("p", "note", note), table)];
}
