// The table, the values and the controls. All text goes in as text.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const seats = game.bots.map((_, seat) => seat);
/** The viewer who sees all cards comes after the seats. */
const ONLOOKER = seats.length;
const LAST = game.frames.length - 1;
/** How many frames' events are told. */
const HISTORY = 5;

const decisions = new Map(game.decisions.map((each) => [`${each.round} ${each.move}`, each]));
for (const frame of game.frames) frame.decision = decisions.get(`${frame.round} ${frame.move}`);

let at = 0;
let viewer = ONLOOKER;
let moveCursor;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

const player = (seat) => (game.bots[seat] ? `seat ${seat} (${game.bots[seat]})` : `seat ${seat}`);
const signed = (points) => (points < -0.005 ? "−" : "+") + Math.abs(points).toFixed(2);
const bounds = (value) => value.bounds?.map(signed).join(" to ") ?? "too few worlds";
/** Another seat's values would give its cards away. */
const isShown = (seat) => viewer === ONLOOKER || viewer === seat;

function drawSpread(parent, { label, faces, columns }) {
  const spread = add(parent, "div");
  const cards = add(spread, "div", columns ? "cards rows" : "cards");
  cards.style.gridTemplateColumns = `repeat(${columns ?? 1}, auto)`;
  for (const { text, colour, is_unseen: isUnseen, is_gap: isGap } of faces) {
    const words = text?.split(" ") ?? [];
    const looks = [isGap ? "gap" : text === null && "down", colour, isUnseen && "unseen", words.some((word) => word.length > 3) && "long"];
    add(cards, "div", ["card", ...looks.filter(Boolean)].join(" "), words.join("\n"));
  }
  add(spread, "div", "label", label);
}

function drawTable({ sights, toAct, totals }) {
  const table = byId("table");
  const sight = sights[viewer];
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
    add(header, "span", "", player(seat));
    add(header, "small", "", `total ${totals[seat]}`);
    drawAll(place, seat);
  }
}

function verdict({ toAct, decision }) {
  if (toAct === null) return "";
  if (!isShown(toAct)) return `Its values are hidden from seat ${viewer}.`;
  if (!decision) return "This move is forced, or was not analysed.";
  const { played, better, loss, isMistake } = decision;
  if (played === null) return "The record stops here.";
  if (!loss) return `It played ${played}, and nothing is clearly better.`;
  const gain = `In fresh worlds ${better} gains ${signed(loss.estimate)} (${bounds(loss)}).`;
  return `It played ${played}${isMistake ? ", a mistake" : ", which is not shown to be worse"}. ${gain}`;
}

function drawValues(frame) {
  const { toAct, decision, round } = frame;
  const ending = round === game.lastRound ? "The game is over" : "The round is over";
  byId("question").textContent = toAct === null ? ending : `To move: ${player(toAct)}`;
  byId("verdict").textContent = verdict(frame);
  byId("values").replaceChildren();
  if (!decision || !isShown(toAct)) return;
  const table = add(byId("values"), "table");
  const addRow = (tag, className, cells) => {
    const row = add(table, "tr", className);
    cells.forEach((cell) => add(row, tag, "", cell));
  };
  addRow("th", "", ["action", "value", "95% interval"]);
  for (const [action, value] of decision.values) {
    addRow("td", action === decision.played ? "played" : "", [action, signed(value.estimate), bounds(value)]);
  }
}

function drawEvents({ move }) {
  byId("events").replaceChildren();
  for (let back = Math.min(HISTORY, move) - 1; back >= 0; back--) {
    for (const [sentence, isSeenBy] of game.frames[at - back].events) {
      if (isSeenBy[viewer] ?? isSeenBy.at(-1)) add(byId("events"), "li", back ? "" : "new", sentence);
    }
  }
}

const isMistake = ({ decision }) => decision?.isMistake && isShown(decision.seat);
const startsRound = ({ move }) => move === 1;

/** The nearest frame that is `wanted`, in this `direction`; the present one if there is none. */
function seek(wanted, direction = 1) {
  for (let other = at + direction; game.frames[other]; other += direction) {
    if (wanted(game.frames[other])) return other;
  }
  return at;
}

const TARGETS = {
  first: () => 0,
  back: () => Math.max(0, at - 1),
  next: () => Math.min(LAST, at + 1),
  last: () => LAST,
  round: (direction) => seek(startsRound, direction),
  mistake: (direction) => seek(isMistake, direction),
};
const KEYS = { home: "first", arrowleft: "back", arrowright: "next", end: "last", r: "round", m: "mistake" };

function go(frameNumber) {
  at = Math.max(0, Math.min(LAST, frameNumber));
  const frame = game.frames[at];
  const step = frame.toAct === null ? "its end" : `move ${frame.move}`;
  const of = game.rounds ? ` of ${game.rounds}` : "";
  byId("place").textContent = `Round ${frame.round}${of}, ${step}`;
  for (const [id, target] of Object.entries(TARGETS)) byId(id).disabled = target() === at;
  drawTable(frame);
  drawValues(frame);
  drawEvents(frame);
  moveCursor(at);
}

function show(newViewer) {
  viewer = newViewer;
  byId("viewer").value = viewer;
  moveCursor = drawCourse(byId("course"), game, seats.filter(isShown), go);
  go(at);
}

document.title = byId("title").textContent = game.title;
byId("assumption").textContent = game.assumption.replaceAll("`", "");
byId("unseen").hidden = !game.spreads.some(({ faces }) => faces.some((face) => face.is_unseen));
add(byId("viewer"), "option", "", "all cards").value = ONLOOKER;
for (const seat of seats) add(byId("viewer"), "option", "", `what seat ${seat} knows`).value = seat;
byId("viewer").onchange = (event) => show(Number(event.target.value));
for (const [id, target] of Object.entries(TARGETS)) byId(id).onclick = () => go(target());
addEventListener("resize", () => show(viewer));
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || !(key === "v" || Object.hasOwn(KEYS, key))) return;
  event.preventDefault();
  if (key === "v") show((viewer + 1) % (ONLOOKER + 1));
  else go(TARGETS[KEYS[key]](event.shiftKey ? -1 : 1));
});
show(ONLOOKER);
