const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [zoom, find, tip, grid] = ["zoom", "find", "tip", "grid"].map((id) => document.getElementById(id));
const charts = all(".chart");
const LABELS = 220;

// Titles become the page's own tips, which show at once.
const details = new Map(all(".chart title").map((title) => [title.parentNode, title.textContent]));
all(".chart title").forEach((title) => title.remove());

function showZoom(level) {
  const middle = (chart) => (chart.clientWidth - LABELS) / 2;
  const centres = charts.map((chart) => (chart.scrollLeft + middle(chart)) / (chart.scrollWidth - LABELS));
  document.body.style.setProperty("--zoom", 2 ** level);
  charts.forEach((chart, place) => {
    all(".ruler", chart).forEach((ruler, own) => ruler.classList.toggle("shown", own === level));
    chart.scrollLeft = centres[place] * (chart.scrollWidth - LABELS) - middle(chart);
  });
  const lines = all(".shown .tick", charts[0]).map((tick) => tick.cloneNode());
  lines.forEach((line) => Object.entries({ y1: 0, y2: "100%" }).forEach(([key, y]) => line.setAttribute(key, y)));
  grid.replaceChildren(...lines);
}

function highlight(isWanted) {
  all(".bar").forEach((bar) => bar.classList.toggle("faded", !isWanted(bar)));
}

zoom.oninput = () => showZoom(zoom.valueAsNumber);
onbeforeprint = () => showZoom(0);
onafterprint = zoom.oninput;
find.oninput = () => highlight((bar) => details.get(bar).toLowerCase().includes(find.value.toLowerCase()));
for (const chart of charts) {
  chart.onclick = ({ target }) => {
    const job = target.closest(".bar")?.dataset.job;
    job === undefined ? find.oninput() : highlight((bar) => bar.dataset.job === job);
  };
  chart.onmouseleave = () => (tip.hidden = true);
  chart.onmousemove = ({ target, clientX, clientY }) => {
    tip.textContent = details.get(target.closest(".bar") ?? target) ?? "";
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${clientY + (clientY > innerHeight / 2 ? -tip.offsetHeight - 10 : 16)}px`;
  };
}
if (charts.length) zoom.oninput();
