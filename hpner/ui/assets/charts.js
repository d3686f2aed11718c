// Draws figures with Plotly.react, which changes a chart in place and so does not flicker.

const PLOTLY = "component/hpner.ui.components.plotly/plotly.min.js"; // see serve_plotly()
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };

export default function ({ data, parentElement, setTriggerValue }) {
  const board = (parentElement.hpnerBoard ??= newBoard(parentElement, data));
  board.data = data;
  board.open = (bar) => setTriggerValue("bar", bar);
  loadPlotly().then((Plotly) => draw(Plotly, board));
}

function loadPlotly() {
  return (window.hpnerPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    Object.assign(script, { src: PLOTLY, onload: () => resolve(window.Plotly), onerror: reject });
    document.head.append(script);
  }));
}

function newBoard(parent, data) {
  const [legend, root] = [0, 1].map(() => parent.appendChild(document.createElement("div")));
  root.className = `hpner-charts ${data.grid}`;
  const charts = data.figures.map(() => root.appendChild(document.createElement("div")));
  const board = { legend, root, charts, drawn: [] };
  const observer = new ResizeObserver(async () => {
    const Plotly = await loadPlotly();
    if (root.isConnected) return draw(Plotly, board);
    observer.disconnect();
    charts.forEach((chart) => Plotly.purge(chart));
  });
  observer.observe(root);
  return board;
}

function draw(Plotly, board) {
  if (!board.root.isConnected) return;
  // Python has escaped the names in it.
  if (board.legendHtml !== board.data.legend) {
    board.legend.innerHTML = board.legendHtml = board.data.legend;
  }
  const family = getComputedStyle(board.root).fontFamily;
  const sizes = board.charts.map((c) => ({ width: c.clientWidth, height: c.clientHeight }));
  board.charts.forEach((chart, index) => {
    const { data, layout } = board.data.figures[index];
    const json = JSON.stringify({ data, layout: { ...layout, ...sizes[index], font: { family } } });
    if (json === board.drawn[index]) return;
    // A copy, since Plotly writes into what it is given.
    Plotly.react(chart, { ...JSON.parse(json), config: CONFIG });
    if (!board.drawn[index]) listen(chart, board);
    board.drawn[index] = json;
  });
}

function listen(chart, board) {
  const barOf = (event) => event.points.find((point) => point.data.type === "bar");
  chart.on("plotly_click", (event) => barOf(event) && board.open(barOf(event).customdata));
  chart.on("plotly_hover", (event) => chart.classList.toggle("on-bar", Boolean(barOf(event))));
  chart.on("plotly_unhover", () => chart.classList.remove("on-bar"));
}
