// Range inputs that report during a drag. One report is in flight at a time, and the newest
// values go when it is answered, so the server never falls behind the pointer.

const PATIENCE_MS = 5000; // after which an unanswered report is taken for lost

export default function ({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const panel = (parentElement.hpnerPanel ??= newPanel(parentElement));
  panel.report = (report) => setStateValue("report", report);
  if (panel.inFlight?.id === data.answers) {
    clearTimeout(panel.inFlight.timer);
    panel.inFlight = null;
  }
  send(panel);
  for (const slider of data.sliders) {
    const row = (panel.rows[slider.field] ??= newRow(panel, slider));
    describe(row, slider);
    const isAhead = slider.field in panel.waiting || slider.field in (panel.inFlight?.moves ?? {});
    if (!isAhead) showValue(row, slider.value);
  }
  window.hpnerView = data.view; // for charts that mount later
  window.hpnerFollow?.();
  window.hpnerAddress?.set(data.query);
}

function newPanel(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "hpner-sliders";
  return { root, rows: {}, waiting: {}, inFlight: null };
}

function send(panel) {
  if (panel.inFlight || !Object.keys(panel.waiting).length) return;
  const report = { id: `${Date.now()} ${Math.random()}`, moves: panel.waiting };
  const timer = setTimeout(() => {
    panel.waiting = { ...report.moves, ...panel.waiting };
    panel.inFlight = null;
    if (panel.root.isConnected) send(panel);
  }, PATIENCE_MS);
  panel.waiting = {};
  panel.inFlight = { ...report, timer };
  panel.report(report);
}

function newRow(panel, slider) {
  const root = panel.root.appendChild(document.createElement("div"));
  root.innerHTML = `<label></label><input type="number" step="any"><input type="range"><p></p>`;
  const [label, box, range, note] = root.children;
  const toPosition = slider.logarithmic ? Math.log10 : Number;
  const toValue = slider.logarithmic ? (at) => Number((10 ** at).toPrecision(2)) : Number;
  const row = { label, box, range, note, toPosition };
  const [low, high] = slider.limits;
  label.htmlFor = range.id = `hpner-${slider.field}`;
  range.setAttribute("aria-describedby", (note.id = `${range.id}-note`));
  Object.assign(range, { min: toPosition(low), max: toPosition(high), step: slider.step });
  Object.assign(box, { min: low, max: high, ariaLabel: slider.box });

  const move = (value) => {
    box.value = value;
    showValue(row, value);
    panel.waiting[slider.field] = value;
    send(panel);
  };
  range.oninput = () => move(toValue(range.value));
  box.onchange = () => {
    const typed = box.valueAsNumber;
    move(Number.isNaN(typed) ? row.value : Math.min(Math.max(typed, low), high));
  };
  return row;
}

function describe({ label, box, range, note }, slider) {
  if (label.textContent !== slider.label) label.textContent = range.ariaLabel = slider.label;
  if (note.textContent !== slider.note) note.textContent = slider.note;
  label.title = slider.help;
  box.disabled = range.disabled = slider.disabled;
}

function showValue(row, value) {
  if (row.value === value) return; // leaves a number that is being typed alone
  row.value = row.box.value = row.range.ariaValueText = value;
  row.range.value = row.toPosition(value);
}
