// The controls, and the address, which always says what is shown.

const startsRound = ({ move }) => move === 1;

/** The nearest frame that is `wanted`, in this `direction`; the present one if there is none. */
function seek(wanted, direction = 1) {
  for (let other = view.at + direction; FRAMES[other]; other += direction) {
    if (wanted(FRAMES[other])) return other;
  }
  return view.at;
}

/** Where each button leads. */
const TARGETS = {
  first: () => 0,
  back: () => Math.max(0, view.at - 1),
  next: () => Math.min(LAST, view.at + 1),
  last: () => LAST,
  round: (direction) => seek(startsRound, direction),
  "previous-mistake": () => seek(isMistake, -1),
  mistake: (direction) => seek(isMistake, direction),
  worst: () => FRAMES.filter(isMistake).sort(byCost)[0]?.at ?? view.at,
};
const KEYS = { home: "first", arrowleft: "back", arrowright: "next", " ": "next", end: "last", r: "round", m: "mistake", w: "worst" };

let moveCursor;
/** What the plot and the lists were last drawn for. */
let overviewKey;

function drawOverview() {
  const known = knownFrames();
  const key = [view.viewer, known.length, byId("course").clientWidth].join();
  if (key !== overviewKey) {
    overviewKey = key;
    moveCursor = drawCourse(known, go);
    drawTotals(known);
    drawMistakes(known);
    drawScores(known);
  }
  moveCursor(view.at);
}

function draw() {
  const frame = FRAMES[view.at];
  byId("viewer").value = view.viewer;
  byId("so-far").hidden = view.viewer === ONLOOKER;
  // A button that is really disabled would lose the keyboard's focus.
  for (const [id, target] of Object.entries(TARGETS)) byId(id).setAttribute("aria-disabled", target() === view.at);
  drawVerdict(frame);
  drawTable(frame);
  drawChoices(frame);
  drawEvents(frame);
  drawOverview();
}

function writeAddress() {
  const address = addressOf(FRAMES[view.at]);
  if (location.hash !== address) history.replaceState(null, "", address);
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [round, move, seat] = ["round", "move", "seat"].map((key) => Number.parseInt(given.get(key), 10));
  const ofRound = FRAMES.filter((frame) => frame.round === round);
  view.at = (ofRound.find((frame) => frame.move === move) ?? ofRound[0] ?? FRAMES[0]).at;
  view.viewer = seats.includes(seat) ? seat : ONLOOKER;
  draw();
}

/** Browsers limit how often the address changes, so while a key `isHeld` that waits for its release. */
function go(at, isHeld = false) {
  view.at = at;
  draw();
  if (!isHeld) writeAddress();
}

function show(viewer) {
  view.viewer = viewer;
  go(view.at);
}

function press(event) {
  const key = event.key.toLowerCase();
  const isControls = key === " " && event.target.closest("button, select, summary");
  if (event.ctrlKey || event.metaKey || event.altKey || isControls || !(key === "v" || Object.hasOwn(KEYS, key))) return;
  event.preventDefault();
  if (key === " " && event.target.closest("a")) event.target.click();
  else if (key === "v") show((view.viewer + 1) % (ONLOOKER + 1));
  else go(TARGETS[KEYS[key]](event.shiftKey ? -1 : 1), event.repeat);
}

const hasFace = (test) => game.spreads.some(({ faces }) => faces.some(test));

document.title = byId("title").textContent = game.title;
byId("assumption").textContent = game.assumption.replaceAll("`", "");
byId("rules").hidden = !game.rules;
byId("rules").lastChild.textContent = game.rules;
byId("unseen").hidden = !hasFace((face) => face.is_unseen);
byId("slots").hidden = !hasFace((face) => face.slot !== undefined);
add(byId("viewer"), "option", "", "all cards").value = ONLOOKER;
for (const seat of seats) add(byId("viewer"), "option", "", `what seat ${seat} knows`).value = seat;

byId("viewer").onchange = (event) => show(Number(event.target.value));
for (const [id, target] of Object.entries(TARGETS)) byId(id).onclick = () => go(target());
byId("mistakes").onclick = (event) => void (event.target.closest("a") && scrollTo(0, 0));
addEventListener("keydown", press);
addEventListener("keyup", (event) => void (Object.hasOwn(KEYS, event.key.toLowerCase()) && event.key !== " " && writeAddress()));
addEventListener("resize", drawOverview);
addEventListener("hashchange", readAddress);
addEventListener("pageshow", readAddress);
readAddress();
