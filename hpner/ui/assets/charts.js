// Draws figures in place, so that nothing flickers. Plotly.react takes about 35 ms a chart, so
// when only the numbers have changed we move Plotly's shapes ourselves, in about one.

const PLOTLY = "hpner/plotly.js"; // see server.py
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };
const WHOLE_NUMBER = new Intl.NumberFormat("en");

export default function ({ data, parentElement, setTriggerValue }) {
  if (!data) return void loadPlotly();
  const show = (view) => {
    const board = (parentElement.hpnerBoard ??= newBoard(parentElement, data.grid, view));
    board.data = view;
    board.open = (bar) => setTriggerValue("bar", bar);
    loadPlotly().then((Plotly) => draw(Plotly, board));
  };
  if (!data.channel) return show(data);
  // The frame comes from sliders.js. One on another channel is of an earlier run of the page.
  window.hpnerFollow = () => {
    if (window.hpnerView?.channel === data.channel) show(window.hpnerView.frame);
  };
  window.hpnerFollow();
}

function loadPlotly() {
  return (window.hpnerPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    Object.assign(script, { src: PLOTLY, onload: () => resolve(window.Plotly), onerror: reject });
    document.head.append(script);
  }));
}

function newBoard(parent, grid, view) {
  const add = () => parent.appendChild(document.createElement("div"));
  const [legend, root, table] = [add(), add(), add()];
  root.className = `hpner-charts ${grid}`;
  const charts = view.figures.map(() => root.appendChild(document.createElement("div")));
  const board = { legend, root, table, charts, drawn: [], html: {} };
  const observer = new ResizeObserver(async () => {
    const Plotly = await loadPlotly();
    board.look = null;
    if (root.isConnected) return draw(Plotly, board);
    observer.disconnect();
    charts.forEach((chart) => Plotly.purge(chart));
  });
  observer.observe(root);
  return board;
}

function draw(Plotly, board) {
  if (!board.root.isConnected) return;
  const { family, sizes } = (board.look ??= {
    family: getComputedStyle(board.root).fontFamily,
    sizes: board.charts.map((chart) => ({ width: chart.clientWidth, height: chart.clientHeight })),
  });
  for (const part of ["legend", "table"]) {
    const html = board.data[part] ?? ""; // Python has escaped the names in it
    if (board.html[part] !== html) board[part].innerHTML = board.html[part] = html;
  }
  board.charts.forEach((chart, index) => {
    const { data, layout } = board.data.figures[index];
    const figure = { data, layout: { ...layout, ...sizes[index], font: { family } } };
    const last = board.drawn[index];
    const next = { figure, fixed: fixedPartOf(figure), isMoved: false };
    board.drawn[index] = next;
    if (next.fixed === last?.fixed) moveShapes(chart, next, last.figure);
    else redraw(Plotly, chart, next);
    if (!last) listen(Plotly, chart, board, index);
  });
}

// All of a figure that moveShapes cannot change. It can rescale the bars of an axis that lists
// its ticks, since those keep their places and change only their labels.
function fixedPartOf({ data, layout }) {
  const traces = data.map(({ x, y, customdata, ...rest }) => {
    if (rest.type === "bar") return [rest, x, y.map((value) => value === null)];
    if (rest.mode === "lines+markers") return [rest, x, y, customdata];
    return [rest, Math.min(x.length, 2), x[0] === null || y[0] === null];
  });
  const withoutScale = (_, part) => (part?.tickvals ? { ...part, range: 0, tickvals: 0 } : part);
  return JSON.stringify([traces, layout], withoutScale);
}

function redraw(Plotly, chart, drawn) {
  drawn.isMoved = false;
  Plotly.react(chart, { ...structuredClone(drawn.figure), config: CONFIG }); // Plotly writes into it
}

// This reads Plotly's internals. A browser test holds its result to that of a full redraw.
function moveShapes(chart, drawn, before) {
  drawn.isMoved = true;
  const { data, layout } = drawn.figure;
  chart.data = data.map((trace) => ({ ...trace }));
  for (const group of chart.querySelectorAll(".cartesianlayer .trace")) {
    const { index, xaxis, yaxis } = group.__data__[0].trace;
    const [across, up] = [xaxis, yaxis].map((id) => chart._fullLayout[id.replace(/^./, "$&axis")]);
    const { x, y } = data[index];
    if (data[index].mode === "lines+markers") continue; // it is in the fixed part
    if (data[index] === before.data[index] && data[index].type !== "bar") continue;
    const at = (i) => `${across.c2p(x[i])},${up.c2p(y[i])}`;
    const outline = `M${x.map((_, i) => at(i)).join("L")}`;
    group.querySelector(".js-line")?.setAttribute("d", outline);
    if (data[index].fill) group.querySelector(".js-fill")?.setAttribute("d", `${outline}Z`);
    group.querySelectorAll("path.point").forEach((marker) => {
      const isInView = across.isPtWithinRange({ x: x[0] }) && up.isPtWithinRange({ y: y[0] });
      marker.setAttribute("transform", `translate(${at(0)})`);
      if (isInView) marker.removeAttribute("display"); // as Plotly hides one that a zoom leaves out
      else marker.setAttribute("display", "none");
    });
    const { tickvals, range } = layout[up._name];
    const top = (value) => up.c2p(tickvals ? (value * up.range[1]) / range[1] : value);
    chart.querySelectorAll(`.${yaxis}tick text`).forEach((label, i) => {
      if (tickvals) label.textContent = WHOLE_NUMBER.format(tickvals[i]);
    });
    group.querySelectorAll(".point > path").forEach((bar, i) => {
      if (y[i] === null) return;
      const [left, right] = [bar.__data__.p0, bar.__data__.p1].map((p) => across.c2p(p));
      bar.setAttribute("d", `M${left},${top(0)}V${top(y[i])}H${right}V${top(0)}Z`);
    });
  }
  chart.emit("plotly_afterplot");
}

function listen(Plotly, chart, board, index) {
  // Hover and clicks go by Plotly's own copy of the numbers, which a move leaves behind.
  const catchUp = () => board.drawn[index].isMoved && redraw(Plotly, chart, board.drawn[index]);
  chart.onpointerenter = chart.onpointermove = catchUp;
  const barOf = (event) => event.points.find((point) => point.data.type === "bar");
  chart.on("plotly_click", (event) => barOf(event) && board.open(barOf(event).customdata));
  chart.on("plotly_hover", (event) => chart.classList.toggle("on-bar", Boolean(barOf(event))));
  chart.on("plotly_unhover", () => chart.classList.remove("on-bar"));
}
