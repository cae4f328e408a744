// The plot of a game's course: a line for each seat, and a dot for each mistake.

const DASHES = ["", "6 3", "2 2", "8 2 2 2"];
const PLOT = { height: 160, left: 36, right: 54, top: 12, bottom: 20, labelGap: 12 };
const DOT = { smallest: 2.5, largest: 10, reach: 14 };

function shape(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** The points of one seat's line: its lead at each round's end, and what it expects at each choice. */
function course(known, seat) {
  const lead = (totals) => {
    const others = totals.reduce((sum, total) => sum + total) - totals[seat];
    return game.sign * (totals[seat] - others / Math.max(1, totals.length - 1));
  };
  return known.flatMap((frame) => {
    const { at, totals, toAct, decision } = frame;
    if (decision && toAct === seat) return [{ ...frame, lead: lead(totals) + decision.value }];
    return toAct === null || at === 0 ? [{ at, lead: lead(totals) }] : [];
  });
}

function drawAxes(svg, known, reach, x, y, end) {
  const power = 10 ** Math.floor(Math.log10(reach));
  const tick = power * [5, 2, 1].find((factor) => factor * power <= reach);
  for (const lead of [-tick, 0, tick]) {
    shape(svg, "line", { x1: x(0), x2: end, y1: y(lead), y2: y(lead), stroke: lead ? "#e4e4e4" : "#999" });
    shape(svg, "text", { x: x(0) - 5, y: y(lead) + 4, "text-anchor": "end" }, `${lead}`.replace("-", "−"));
  }
  const isRoomy = (end - x(0)) / known.at(-1).round > 90;
  let free = 0;
  for (const { at, round, move } of known) {
    if (move > 1 || x(at) < free) continue;
    free = x(at) + (isRoomy ? 56 : 24);
    shape(svg, "line", { x1: x(at), x2: x(at), y1: PLOT.top, y2: PLOT.height - 4, stroke: "#ddd" });
    shape(svg, "text", { x: x(at) + 3, y: PLOT.height - 5 }, isRoomy ? `round ${round}` : round);
  }
}

/** Draws a dot for each of `mistakes`, the small ones on top. Returns their centres. */
function drawDots(svg, mistakes, x, y) {
  mistakes.sort(byCost);
  return mistakes.map(({ at, lead, round, move, toAct, decision, verdict }) => {
    const r = DOT.smallest + (DOT.largest - DOT.smallest) * Math.sqrt(decision.loss / mistakes[0].decision.loss);
    const centre = { cx: x(at), cy: y(lead) };
    shape(shape(svg, "circle", { ...centre, r, fill: COLOURS[toAct] }), "title", {}, `Round ${round}, move ${move}: ${verdict}`);
    return { ...centre, at };
  });
}

/** Draws the `known` frames, and returns a function that moves the cursor. A click calls `go`. */
function drawCourse(known, go) {
  const holder = byId("course");
  const width = holder.clientWidth;
  const end = width - PLOT.right;
  const lines = seats.filter(isShown).map((seat) => ({ seat, points: course(known, seat) }));
  const all = lines.flatMap(({ points }) => points);
  const reach = all.reduce((most, { lead }) => Math.max(most, Math.abs(lead)), 1);
  const stride = (end - PLOT.left) / Math.max(1, known.length - 1);
  const x = (at) => PLOT.left + at * stride;
  const y = (lead) => PLOT.top + ((1 - lead / reach) * (PLOT.height - PLOT.top - PLOT.bottom)) / 2;

  holder.replaceChildren();
  const svg = shape(holder, "svg", { width, height: PLOT.height, role: "img", "aria-label": "The course of the game" });
  drawAxes(svg, known, reach, x, y, end);
  const cursor = shape(svg, "line", { y1: 0, y2: PLOT.height - PLOT.bottom, stroke: "#222" });
  let free = 0;
  for (const { seat, points } of lines.sort((a, b) => b.points.at(-1).lead - a.points.at(-1).lead)) {
    const look = { fill: "none", stroke: COLOURS[seat], "stroke-width": 1.6, "stroke-dasharray": DASHES[seat % 4] };
    shape(svg, "polyline", { ...look, points: points.map(({ at, lead }) => `${x(at)},${y(lead)}`).join(" ") });
    free = Math.max(free + PLOT.labelGap, y(points.at(-1).lead) + 4);
    shape(svg, "text", { x: end + DOT.largest + 2, y: free }, `seat ${seat}`).style.fill = COLOURS[seat];
  }
  const dots = drawDots(svg, all.filter(isMistake), x, y);

  // Dots overlap, so the nearest centre counts. A click's own place is rounded, and on a phone moved.
  let pointer;
  svg.onpointerdown = (event) => void (pointer = event);
  svg.onclick = (event) => {
    const { left, top } = svg.getBoundingClientRect();
    const { clientX, clientY } = pointer ?? event;
    const distance = ({ cx, cy }) => Math.hypot(left + cx - clientX, top + cy - clientY);
    const [nearest] = dots.filter((dot) => distance(dot) <= DOT.reach).sort((a, b) => distance(a) - distance(b));
    go(nearest?.at ?? Math.max(0, Math.min(known.length - 1, Math.round((clientX - left - PLOT.left) / stride))));
  };
  return (at) => ["x1", "x2"].forEach((name) => cursor.setAttribute(name, x(at)));
}
