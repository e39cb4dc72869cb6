// The text after each stage of the pipeline.

import { chip, counted, element, panel } from "./dom.js";

function fill({ normalized, pieces, tokens, templated, vocabulary }) {
  const row = (chips) => element("div", "chips", ...chips);
  const withIds = (ids) => row(ids.map((id, number) => chip(vocabulary[id][0], id, number)));
  const stages = {
    "1. Normalize": element("div", "text", normalized),
    "2. Split": row(pieces.map((piece, number) => chip(piece, null, number))),
    "3. Model": withIds(tokens),
    "4. Template": withIds(templated),
  };
  const parts = Object.entries(stages).flatMap(([name, part]) => [element("h3", "", name), part]);
  const note = element("p", "note", "Of the first 2,000 characters.");
  return [counted(templated.length, "token"), ...parts, note];
}

export const drawStages = (answer) => answer.map((data) => panel(data, () => fill(data)));
