// Sends the text to the server as it changes, and draws the chosen view of the answer.

import { drawCosts } from "./costs.js";
import { counted, element } from "./dom.js";
import { drawMerges } from "./merges.js";
import { drawStages } from "./stages.js";
import { drawTokens } from "./tokens.js";

const DRAW = { tokens: drawTokens, stages: drawStages, merges: drawMerges, costs: drawCosts };
const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll("[role=tab]")];
let view = "tokens";
let busy = false;
let stale = false;

async function ask(name) {
  const text = byId("text").value.toWellFormed();
  const query = { text, template: byId("template").checked, special: byId("special").checked };
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(query),
  };
  byId("size").textContent = counted(new TextEncoder().encode(text).length, "byte");
  const response = await fetch(`api/${name}`, name === "costs" ? {} : post).catch(() => {
    throw new Error("The server does not answer. Is tokenry serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// One request at a time: keys pressed meanwhile cost one more, for the text as it is by then.
async function update() {
  stale = true;
  if (busy) return;
  byId("view").ariaBusy = busy = true;
  while (stale) {
    stale = false;
    const asked = view;
    try {
      const answer = await ask(asked);
      if (asked === view) byId("view").replaceChildren(...DRAW[asked](answer));
      byId("problem").textContent = "";
    } catch (error) {
      byId("view").replaceChildren();
      byId("problem").textContent = error.message;
    }
  }
  byId("view").ariaBusy = busy = false;
}

function select(chosen) {
  view = document.body.dataset.view = chosen.id;
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
  }
  byId("view").setAttribute("aria-labelledby", view);
  byId("view").replaceChildren(element("p", "note", "Working…"));
  update();
}

tabs.forEach((tab, number) => {
  tab.onclick = () => select(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((number + step) % tabs.length);
    next.focus();
    select(next);
  };
});
for (const id of ["text", "template", "special"]) byId(id).oninput = update;
select(tabs[0]);
