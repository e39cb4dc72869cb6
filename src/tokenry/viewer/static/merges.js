// BPE's merges, replayed one step at a time.

import { chip, counted, element, panel } from "./dom.js";

const PAUSE = 450; // milliseconds between steps while playing

function after({ pieces, steps, vocabulary }, count) {
  const label = (id) => vocabulary[id][0];
  const state = pieces.map((piece) => [...piece]);
  let joined = [];
  for (const step of steps.slice(0, count)) {
    joined = state[step.piece].splice(step.at, step.size, step.id);
  }
  const drawn = state.map((piece, number) =>
    element("span", "piece", ...piece.map((id) => chip(label(id), null, number))),
  );
  const last = steps[count - 1];
  if (!last) return [drawn, ["Before any merge."]];
  drawn[last.piece].children[last.at].classList.add("on");
  const code = (id) => element("bdi", "code", label(id));
  const why = last.rank === null ? "the whole piece is a token" : `rank ${last.rank}`;
  const sum = joined.flatMap((id) => [" + ", code(id)]).slice(1);
  return [drawn, [`Step ${count}: `, ...sum, " → ", code(last.id), ` (${why})`]];
}

function fill(data) {
  const total = data.steps.length;
  const slider = element("input");
  Object.assign(slider, { type: "range", max: total, value: 0, ariaLabel: "Merges applied" });
  const symbols = element("div", "chips");
  const detail = Object.assign(element("p", "step"), { ariaLive: "polite" });
  const [back, play, next] = ["Back", "Play", "Next"].map((name) => element("button", "", name));
  let timer = null;

  function move(steps) {
    slider.valueAsNumber += steps;
    const [drawn, caption] = after(data, slider.valueAsNumber);
    symbols.replaceChildren(...drawn);
    detail.replaceChildren(...caption);
    if (timer && (slider.valueAsNumber === total || !slider.isConnected)) toggle();
  }

  function toggle() {
    if (!timer && slider.valueAsNumber === total) move(-total);
    timer = timer ? clearInterval(timer) : setInterval(move, PAUSE, 1);
    play.textContent = timer ? "Pause" : "Play";
  }

  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  play.onclick = toggle;
  slider.oninput = () => move(0);
  move(0);
  const controls = element("div", "controls", back, play, next, slider);
  const note = element("p", "note", "Of the first 300 characters. The lowest rank merges first.");
  return [counted(total, "merge"), controls, detail, symbols, note];
}

export const drawMerges = (answer) => answer.map((data) => panel(data, () => fill(data)));
