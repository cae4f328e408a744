// The plot of a game's course: a line for each seat, and a dot for each mistake.

// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444", "#8c6d31"];
const DASHES = ["", "6 3", "2 2", "8 2 2 2"];
const PLOT = { height: 150, left: 36, right: 50, top: 8, bottom: 20, labelGap: 12 };

function shape(parent, tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

/** The points of one seat's line: its lead at each round's end, and what it expects at each choice. */
function course(game, seat) {
  const lead = (totals) => {
    const others = totals.reduce((sum, total) => sum + total) - totals[seat];
    return game.sign * (totals[seat] - others / Math.max(1, totals.length - 1));
  };
  return game.frames.flatMap(({ totals, toAct, decision }, at) => {
    if (decision?.seat !== seat) return toAct === null || at === 0 ? [{ at, lead: lead(totals) }] : [];
    const [, value] = decision.values.find(([action]) => action === decision.played) ?? decision.values[0];
    return [{ at, lead: lead(totals) + value.estimate, decision }];
  });
}

function drawAxes(svg, game, reach, x, y) {
  const power = 10 ** Math.floor(Math.log10(reach));
  const tick = power * [5, 2, 1].find((factor) => factor * power <= reach);
  const end = x(game.frames.length - 1);
  for (const lead of [-tick, 0, tick]) {
    shape(svg, "line", { x1: x(0), x2: end, y1: y(lead), y2: y(lead), stroke: lead ? "#e4e4e4" : "#999" });
    shape(svg, "text", { x: x(0) - 5, y: y(lead) + 4, "text-anchor": "end" }, `${lead}`.replace("-", "−"));
  }
  let free = 0;
  game.frames.forEach(({ round, move }, at) => {
    if (move > 1 || x(at) < free) return;
    free = x(at) + 24;
    shape(svg, "line", { x1: x(at), x2: x(at), y1: PLOT.top, y2: PLOT.height - 4, stroke: "#ddd" });
    const isRoomy = (end - x(0)) / game.frames.at(-1).round > 90;
    shape(svg, "text", { x: x(at) + 3, y: PLOT.height - 5 }, isRoomy ? `round ${round}` : round);
  });
}

/** Draws the lines of `seats` into `holder`, and returns a function that moves the cursor. */
function drawCourse(holder, game, seats, go) {
  const width = holder.clientWidth;
  const lines = seats.map((seat) => ({ seat, points: course(game, seat) }));
  const reach = lines.flatMap(({ points }) => points).reduce((most, { lead }) => Math.max(most, Math.abs(lead)), 1);
  const stride = (width - PLOT.left - PLOT.right) / Math.max(1, game.frames.length - 1);
  const x = (at) => PLOT.left + at * stride;
  const y = (lead) => PLOT.top + ((1 - lead / reach) * (PLOT.height - PLOT.top - PLOT.bottom)) / 2;

  holder.replaceChildren();
  const svg = shape(holder, "svg", { width, height: PLOT.height, "aria-label": "The course of the game" });
  svg.onclick = (event) => go(Math.round((event.clientX - svg.getBoundingClientRect().left - PLOT.left) / stride));
  drawAxes(svg, game, reach, x, y);
  const cursor = shape(svg, "line", { y1: 0, y2: PLOT.height - PLOT.bottom, stroke: "#222" });

  let free = 0;
  for (const { seat, points } of lines.sort((a, b) => b.points.at(-1).lead - a.points.at(-1).lead)) {
    const look = { fill: "none", stroke: COLOURS[seat], "stroke-width": 1.6, "stroke-dasharray": DASHES[seat % 4] };
    shape(svg, "polyline", { ...look, points: points.map(({ at, lead }) => `${x(at)},${y(lead)}`).join(" ") });
    free = Math.max(free + PLOT.labelGap, y(points.at(-1).lead) + 4);
    shape(svg, "text", { x: width - PLOT.right + 6, y: free }, `seat ${seat}`).style.fill = COLOURS[seat];
  }
  for (const { at, lead, decision } of lines.flatMap(({ points }) => points)) {
    if (!decision?.isMistake) continue;
    const radius = Math.min(9, 3 + 2.5 * Math.sqrt(decision.loss.estimate));
    const look = { r: radius, fill: COLOURS[decision.seat], tabindex: 0, role: "button" };
    const dot = shape(svg, "circle", { cx: x(at), cy: y(lead), ...look });
    const cost = decision.loss.estimate.toFixed(2);
    shape(dot, "title", {}, `Round ${decision.round}, move ${decision.move}: ${decision.played} loses ${cost}`);
    dot.onclick = (event) => {
      event.stopPropagation();
      go(at);
    };
    dot.onkeydown = (event) => void (event.key === "Enter" && go(at));
  }
  return (at) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(at)));
}
