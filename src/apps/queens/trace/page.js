const ABOUT = {
  backtrack: "Each queen is checked against those before it. A lost row is noticed only when its turn comes.",
  forward: "Each queen removes the squares that it attacks. A lost row is noticed at once, however far ahead.",
  propagate: "As forward checking, and a row with one square left forces its queen, which removes more squares.",
};
const METHODS = Object.keys(ABOUT);
const GAP = 34;
const $ = (id) => document.getElementById(id);
let trace, nodes, position, timer;

// A node is a placed queen. It is on the path from step `from` until step `until`.
function growTree(steps) {
  const all = [{ depth: 0, from: 0, until: Infinity, children: [], label: "" }];
  let current = all[0];
  steps.forEach(({ event, row, column }, index) => {
    if (event === "place") {
      const label = `${row},${column}`;
      const node = { parent: current, depth: current.depth + 1, from: index + 1, until: Infinity, children: [], label };
      current.children.push(node);
      all.push((current = node));
    } else if (event === "backtrack") {
      current.until = index + 1;
      current = current.parent;
    } else {
      Object.assign(current, { ending: event, endsAt: index + 1 });
    }
  });
  let leaves = 0;
  for (const node of all) if (!node.children.length) node.x = GAP * ++leaves;
  for (const node of [...all].reverse()) node.x ??= (node.children[0].x + node.children.at(-1).x) / 2;
  return [all, GAP * (leaves + 1)];
}

function drawTree() {
  let width;
  [nodes, width] = growTree(trace.steps);
  const depth = Math.max(1, ...nodes.map((node) => node.depth));
  const rise = Math.max(GAP, Math.min(84, ($("scroller").clientHeight - 76) / depth));
  for (const node of nodes) node.y = 28 + rise * node.depth;
  $("tree").setAttribute("width", width);
  $("tree").setAttribute("height", 56 + rise * depth);
  // Children come first, so that each circle covers the lines that leave it.
  $("tree").innerHTML = [...nodes].reverse().map(({ x, y, parent = { x, y }, label }) =>
    `<g><line x1="${parent.x}" y1="${parent.y}" x2="${x}" y2="${y}"/>` +
    `<circle cx="${x}" cy="${y}" r="${label ? 14 : 6}"/><text x="${x}" y="${y}">${label}</text></g>`).join("");
  [...$("tree").children].reverse().forEach((element, index) => {
    nodes[index].element = element;
    element.onclick = () => jump(nodes[index].from);
  });
}

function drawBoard(step) {
  const { n, crown } = data;
  const margin = n / 16;
  const shapes = {
    Q: `<path d="${crown}" fill="#222"/>`,
    q: `<path d="${crown}" fill="#222" opacity=".4"/>`,
    x: `<path d="M.36.36l.28.28m0-.28-.28.28" stroke="#8a3324" stroke-width=".05"/>`,
    "-": `<path d="M.36.5h.28" stroke="#8a3324" stroke-width=".05"/>`,
    "#": `<rect width="1" height="1" fill="#555"/>`,
    ".": "",
  };
  const cells = [...step.marks].map((mark, cell) => {
    const [y, x] = [Math.floor(cell / n), cell % n];
    const colour = (x + y) % 2 ? "#c4a57b" : "#f0e4cc";
    return `<g transform="translate(${x} ${y})" data-mark="${mark}"><rect width="1" height="1" fill="${colour}"/>${shapes[mark]}</g>`;
  });
  const numbers = Array.from({ length: n }, (_, line) =>
    `<text x="${line + 0.5}" y="${-margin / 2}">${line + 1}</text><text y="${line + 0.5}" x="${-margin / 2}">${line + 1}</text>`);
  const colour = step.event === "place" ? "var(--blue)" : step.event === "backtrack" ? "#555" : "var(--red)";
  const focus = step.row || step.column
    ? `<rect x="${(step.column ?? 1) - 1}" y="${(step.row ?? 1) - 1}" width="${step.column ? 1 : n}" height="${step.row ? 1 : n}"
        fill="${colour}" fill-opacity=".2" stroke="${colour}" stroke-width="${n / 160}"/>`
    : "";
  $("board").setAttribute("viewBox", `${-margin} ${-margin} ${n + 1.1 * margin} ${n + 1.1 * margin}`);
  $("board").setAttribute("font-size", Math.min(0.6, margin / 2));
  $("board").innerHTML = cells.join("") + numbers.join("") + focus;
}

function show(target) {
  const { steps, start, cut } = trace;
  position = Math.max(0, Math.min(steps.length, target));
  const step = steps[position - 1] ?? { marks: start, words: "The board before the search.", event: "" };
  drawBoard(step);
  let current;
  for (const node of nodes) {
    const state = position < node.from ? "ahead" : position < node.until ? "path" : "";
    if (state === "path") current = node;
    node.element.setAttribute("class", position >= node.endsAt ? `${state} ${node.ending}` : state);
  }
  const view = $("scroller");
  if (Math.abs(current.x - view.scrollLeft - view.clientWidth / 2) > view.clientWidth / 2 - GAP) view.scrollLeft = current.x - view.clientWidth / 2;
  if (Math.abs(current.y - view.scrollTop - view.clientHeight / 2) > view.clientHeight / 2 - GAP / 2) view.scrollTop = current.y - view.clientHeight / 2;
  Object.assign($("words"), { textContent: step.words, className: step.event });
  Object.assign($("position"), { max: steps.length, value: position });
  $("step").textContent = `${position} of ${steps.length}`;
  for (const event of ["place", "dead-end", "backtrack", "solution"]) {
    $(`count-${event}`).textContent = steps.slice(0, position).filter((past) => past.event === event).length;
  }
  $("first").disabled = $("back").disabled = position === 0;
  $("last").disabled = $("next").disabled = position === steps.length;
  $("cut").textContent = cut ? `This trace stops at ${steps.length} steps. The search itself goes on.` : "";
}

function pause() {
  timer = clearTimeout(timer);
  $("play").textContent = "Play";
}

function play() {
  show(position === trace.steps.length ? 0 : position + 1);
  $("play").textContent = "Pause";
  timer = setTimeout(play, 1000 / 2 ** $("speed").value);
  if (position === trace.steps.length) pause();
}

function jump(target) {
  pause();
  show(target);
}

function choose(method) {
  trace = data.traces[method];
  for (const other of METHODS) $(other).setAttribute("aria-pressed", other === method);
  $("about").textContent = ABOUT[method];
  drawTree();
  jump(0);
}

$("first").onclick = () => jump(0);
$("back").onclick = () => jump(position - 1);
$("next").onclick = () => jump(position + 1);
$("last").onclick = () => jump(Infinity);
$("play").onclick = () => (timer ? pause() : play());
$("position").oninput = () => jump(Number($("position").value));
for (const method of METHODS) $(method).onclick = () => choose(method);

const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", " ": "play", 1: "backtrack", 2: "forward", 3: "propagate" };
const SPEED_KEYS = { "+": 1, "=": 1, "-": -1 };
document.onkeydown = (event) => {
  const isSlider = event.target === $("speed") && event.key !== " ";
  if (event.ctrlKey || event.metaKey || event.altKey || isSlider) return;
  if (event.key in SPEED_KEYS) $("speed").stepUp(SPEED_KEYS[event.key]);
  if (event.key in KEYS) {
    event.preventDefault();
    $(KEYS[event.key]).onclick();
  }
};

document.title = $("title").textContent = `The search for ${data.n} queens`;
choose(data.method);
