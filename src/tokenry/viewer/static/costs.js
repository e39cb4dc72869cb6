// What the same content costs in each language, as a heat map.

import { element } from "./dom.js";

const HOTTEST = 16;

function cell(value, heated) {
  const made = element("td", "", value === null ? "–" : value.toFixed(2));
  if (heated && value > 1) {
    made.style.setProperty("--heat", Math.min(Math.log(value) / Math.log(HOTTEST), 1));
  }
  return made;
}

function row(name, values, heated) {
  const heading = Object.assign(element("th", "", name), { scope: "row" });
  return element("tr", "", heading, ...values.map((value) => cell(value, heated)));
}

export function drawCosts({ names, rows, ginis, note }) {
  const headings = ["Language", ...names].map((name) => element("th", "", name));
  const table = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...headings)),
    element("tbody", "", ...rows.map(([name, ...costs]) => row(name, costs, true))),
    element("tfoot", "", row("Gini coefficient", ginis, false)),
  );
  const title = element("h2", "", "Tokens for the same content, against English");
  return [element("section", "panel wide", title, element("p", "note", note), table)];
}
