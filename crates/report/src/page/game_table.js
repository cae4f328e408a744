// One frame: its cards, its verdict, its legal moves and its events.

/** How many frames' events are told. */
const HISTORY = 5;

function drawCard(parent, { text, colour, slot, is_unseen: isUnseen, is_gap: isGap }) {
  const words = text?.split(" ") ?? [];
  const isLong = words.some((word) => word.length > 3);
  const looks = [isGap ? "gap" : text === null && "down", colour, isUnseen && "unseen", isLong && "long"];
  const place = add(parent, "div");
  add(place, "div", ["card", ...looks.filter(Boolean)].join(" "), words.join("\n"));
  if (slot !== undefined) add(place, "div", "slot", slot);
}

function drawSpread(parent, { label, faces, columns }) {
  const spread = add(parent, "div", faces.length ? "" : "words");
  const cards = faces.length && add(spread, "div", columns ? "cards rows" : "cards");
  if (columns) cards.style.gridTemplateColumns = `repeat(${columns}, auto)`;
  faces.forEach((face) => drawCard(cards, face));
  add(spread, "div", "label", label);
}

function drawTable({ sights, toAct, totals }) {
  const table = byId("table");
  const sight = sights[view.viewer];
  const isText = typeof sight === "string";
  const spreads = isText ? [] : sight.map((number) => game.spreads[number]);
  const drawAll = (parent, seat) => spreads.filter((each) => each.seat === seat).forEach((each) => drawSpread(parent, each));
  table.replaceChildren();
  if (isText) add(table, "pre", "", sight);
  else drawAll(add(table, "div", "middle"), null);
  for (const seat of seats) {
    const place = add(table, "div", seat === toAct ? "seat to-act" : "seat");
    const header = add(place, "header");
    add(header, "span", "swatch").style.background = COLOURS[seat];
    add(header, "span", "", game.players[seat]);
    add(header, "small", "", `total ${totals[seat]}`);
    drawAll(place, seat);
  }
}

/** A sentence on who has won. */
function winners() {
  const { totals } = FRAMES[LAST];
  const best = game.sign * Math.max(...totals.map((total) => game.sign * total));
  const names = game.players.filter((_, seat) => totals[seat] === best);
  return `${names.length > 1 ? "The win is shared by" : "The winner is"} ${names.join(" and ")}, with ${best}.`;
}

function verdict({ at, toAct, scores, verdict }) {
  if (toAct !== null) return isShown(toAct) ? verdict : `It is the turn of ${game.players[toAct]}. Its move is hidden from seat ${view.viewer}.`;
  const scored = `The round scored ${scores.map((score, seat) => `${score} for seat ${seat}`).join(", ")}.`;
  return at === LAST && game.isOver ? `${scored} The game is over. ${winners()}` : scored;
}

function drawVerdict(frame) {
  const { round, phase, move, toAct } = frame;
  const of = game.rounds ? ` of ${game.rounds}` : "";
  byId("place").textContent = `Round ${round}${of}${phase ? ` (${phase})` : ""}, ${toAct === null ? "its end" : `move ${move}`}`;
  byId("verdict").textContent = verdict(frame);
  byId("now").className = isMistake(frame) ? "mistake" : "";
  const goal = `${game.sign > 0 ? "Most" : "Fewest"} points wins.`;
  byId("outcome").textContent = game.isOver && view.viewer === ONLOOKER ? `${goal} ${winners()}` : goal;
}

function drawChoices({ toAct, decision }) {
  byId("values").replaceChildren();
  byId("choices").hidden = !decision || !isShown(toAct);
  byId("legend").textContent = byId("choices").hidden ? "" : decision.legend;
  if (byId("choices").hidden) return;
  const table = add(byId("values"), "table");
  addRow(table, "th", ["move", decision.heading, "95% interval"]);
  // The marked moves come first, so that a long list never hides them.
  for (const { action, words, cells, mark } of decision.choices.toSorted((a, b) => !a.mark - !b.mark)) {
    const first = addRow(table, "td", [`${words} `, ...cells], mark).firstChild;
    add(first, "code", "", action);
    if (mark) add(first, "b", "", mark);
  }
  byId("values").scrollTop = 0;
}

function drawEvents({ at, move }) {
  byId("events").replaceChildren();
  for (let back = Math.min(HISTORY, move) - 1; back >= 0; back--) {
    for (const [sentence, isSeenBy] of FRAMES[at - back].events) {
      if (isSeenBy[view.viewer] ?? isSeenBy.at(-1)) add(byId("events"), "li", back ? "" : "new", sentence);
    }
  }
}
