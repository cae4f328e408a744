// The game, and what a viewer may know of it. All text goes into the page as text.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const FRAMES = game.frames.map((frame, at) => ({ ...frame, at }));
const seats = game.players.map((_, seat) => seat);
/** The viewer who sees all cards comes after the seats. */
const ONLOOKER = seats.length;
const LAST = FRAMES.length - 1;
// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444", "#8c6d31"];

/** The frame that is shown, and to whom. */
const view = { at: 0, viewer: ONLOOKER };

/** Another seat's values would give its cards away. */
const isShown = (seat) => view.viewer === ONLOOKER || view.viewer === seat;
/** A seat does not know what is to come. */
const knownFrames = () => (view.viewer === ONLOOKER ? FRAMES : FRAMES.slice(0, view.at + 1));
const isMistake = ({ decision, toAct }) => decision?.isMistake && isShown(toAct);
const byCost = (a, b) => b.decision.loss - a.decision.loss;

/** The part of the address that leads to `frame`. */
function addressOf({ round, move }) {
  return `#round=${round}&move=${move}${view.viewer === ONLOOKER ? "" : `&seat=${view.viewer}`}`;
}

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addRow(table, tag, cells, className = "") {
  const row = add(table, "tr", className);
  cells.forEach((cell) => add(row, tag, "", cell));
  return row;
}
