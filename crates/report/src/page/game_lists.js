// The lists of mistakes and of scores.

const lossOf = (some) => some.reduce((sum, { decision }) => sum + decision.loss, 0);

function drawTotals(known) {
  const table = byId("totals");
  table.replaceChildren();
  addRow(table, "th", ["player", "choices", "mistakes", "their cost", "loss"]);
  let isNegative = false;
  for (const seat of seats.filter(isShown)) {
    const own = known.filter(({ toAct, decision }) => decision && toAct === seat);
    if (own.length === 0) continue;
    const mistakes = own.filter(isMistake);
    isNegative ||= lossOf(own.filter((frame) => !isMistake(frame))) < 0;
    addRow(table, "td", [game.players[seat], own.length, mistakes.length, lossOf(mistakes).toFixed(2), lossOf(own).toFixed(2)]);
  }
  byId("negative-loss").textContent = isNegative ? game.negativeLoss : "";
}

function drawMistakes(known) {
  const list = byId("mistakes");
  const focused = list.contains(document.activeElement) && document.activeElement.hash;
  list.replaceChildren();
  for (const frame of known.filter(isMistake).sort(byCost)) {
    const item = add(list, "li");
    const link = add(item, "a", "", `${frame.decision.loss.toFixed(2)} points, round ${frame.round}, move ${frame.move}`);
    link.href = addressOf(frame);
    add(item, "div", "", frame.verdict);
    if (link.hash === focused) link.focus({ preventScroll: true });
  }
}

function drawScores(known) {
  const table = byId("scores");
  table.replaceChildren();
  addRow(table, "th", ["round", ...seats.map((seat) => `seat ${seat}`)]);
  for (const { round, phase, scores } of known.filter(({ scores }) => scores)) {
    addRow(table, "td", [phase ? `${round} (${phase})` : round, ...scores]);
  }
  addRow(table, "td", ["total", ...known.at(-1).totals], "total");
}
