// Range inputs whose charts follow while they move, by way of frames.js. The page itself hears of
// the moves when a slider is let go, or has rested.

const REST_MS = 500;
const MAIN_SLIDERS = ["threshold", "cost"]; // whose frames are fetched before they are touched
const KEY_STEPS_AHEAD = 20;

export default function ({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const panel = (parentElement.hpnerPanel ??= newPanel(parentElement));
  panel.send = (report) => setStateValue("report", report);
  const isAnswered = !panel.isUnreported && [undefined, data.answers].includes(panel.reportId);
  if (data.channel !== panel.channel) {
    if (isAnswered) panel.moves = {};
    else reportSoon(panel); // a server that has restarted never heard of them
    follow(panel, data.channel);
  }
  for (const slider of data.sliders) {
    const row = (panel.rows[slider.field] ??= newRow(panel, slider));
    describe(row, slider);
    if (isAnswered || !(slider.field in panel.moves)) showValue(row, slider.value);
  }
  if (isAnswered) {
    panel.reportId = undefined;
    panel.frames.forget();
    showFrame(panel, data.frame, {});
    window.hpnerAddress?.set(data.frame.query);
    lookAhead(panel);
  } else if (!panel.frames.isClosed) {
    panel.frames.want(panel.moves);
  } else if (data.answers === panel.reportId) {
    showFrame(panel, data.frame, panel.reported);
    report(panel);
  }
}

function newPanel(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "hpner-sliders";
  const panel = { root, rows: {}, moves: {}, isUnreported: false };
  const removal = new ResizeObserver(() => {
    if (root.isConnected) return;
    removal.disconnect();
    panel.frames.socket.close();
  });
  removal.observe(root);
  return panel;
}

function follow(panel, channel) {
  const show = (frame, moves) => showFrame(panel, frame, moves);
  if (!panel.frames || panel.frames.isClosed) panel.frames = new Frames(show, () => report(panel));
  panel.channel = channel;
  panel.frames.follow(channel);
}

// A box shows the value of the frame, which a slow one may leave behind the slider's knob.
function showFrame(panel, frame, moves) {
  for (const [field, value] of Object.entries(moves)) {
    const row = panel.rows[field];
    if (row.boxed !== value) row.box.value = row.boxed = value;
  }
  panel.query = frame.query;
  panel.root.ariaBusy = Boolean(panel.frames.wanted);
  window.hpnerView = { channel: panel.channel, frame }; // for charts that mount later
  window.hpnerFollow?.();
}

function move(panel, field, value) {
  panel.moves[field] = value;
  panel.root.ariaBusy = true;
  reportSoon(panel);
  if (!panel.frames.isClosed) panel.frames.want(panel.moves);
  else if (!panel.reportId) report(panel); // with no socket, one report at a time brings the frames
}

function reportSoon(panel) {
  panel.isUnreported = true;
  clearTimeout(panel.timer);
  panel.timer = setTimeout(() => report(panel), REST_MS);
}

function report(panel) {
  if (!panel.isUnreported || !panel.root.isConnected) return;
  panel.isUnreported = false;
  panel.reportId = `${Date.now()} ${Math.random()}`;
  panel.reported = { ...panel.moves };
  // At once if its frame is here, since Back may come before the server's answer.
  if (!panel.frames.wanted && !panel.frames.isClosed) window.hpnerAddress?.set(panel.query);
  panel.send({ id: panel.reportId, moves: panel.reported });
}

function newRow(panel, slider) {
  const root = panel.root.appendChild(document.createElement("div"));
  root.innerHTML = `<label></label><input type="number" step="any"><input type="range"><p></p>`;
  const [label, box, range, note] = root.children;
  const toPosition = slider.logarithmic ? Math.log10 : Number;
  const toValue = slider.logarithmic ? (at) => Number((10 ** at).toPrecision(2)) : Number;
  const row = { label, box, range, note, toPosition, toValue, pointerStep: slider.pointer_step };
  const [low, high] = slider.limits;
  label.htmlFor = range.id = `hpner-${slider.field}`;
  range.setAttribute("aria-describedby", (note.id = `${range.id}-note`));
  Object.assign(range, { min: toPosition(low), max: toPosition(high), step: slider.step });
  box.ariaLabel = slider.box;
  listenToRange(panel, row, slider.field);
  listenToBox(panel, row, slider);
  return row;
}

function listenToRange(panel, row, field) {
  const { range } = row;
  const attend = (attended) => {
    panel.attended = attended;
    lookAhead(panel);
  };
  range.onpointerenter = range.onfocus = () => attend(field);
  range.onpointerleave = () => attend(null);
  // The pointer takes round values, which are about as fine as its pixels, and fewer to fetch.
  let isPointerDown = false;
  range.onpointerdown = () => (isPointerDown = true);
  range.onpointerup = range.onpointercancel = () => (isPointerDown = false);
  range.oninput = () => {
    if (isPointerDown) range.value = nearestPlaces(range, row.pointerStep)[0];
    if (row.value === row.toValue(range.value)) return;
    row.value = range.ariaValueText = row.toValue(range.value);
    move(panel, field, row.value);
    attend(field);
  };

  let isKeyDown = false; // a key that is held makes a change at each repeat
  range.onkeydown = () => (isKeyDown = true);
  range.onchange = () => isKeyDown || report(panel);
  range.onkeyup = range.onblur = () => {
    isKeyDown = false;
    report(panel);
  };
}

function listenToBox(panel, row, { field, limits: [low, high], percent }) {
  const { box } = row;
  box.oninput = () => (row.note.textContent = row.about);
  box.onchange = () => {
    let typed = box.valueAsNumber;
    if (percent && typed <= 1) typed = Number((100 * typed).toFixed(10)); // 0.95 is 95%
    if (low <= typed && typed <= high) {
      row.value = row.boxed = null;
      showValue(row, typed);
      move(panel, field, typed);
      report(panel);
    } else {
      row.note.textContent = `${box.value || "That"} was not used. Give ${low} to ${high}.`;
      box.value = row.value;
      box.dispatchEvent(new Event("invalid")); // presses.js then drops a press that waits on it
    }
  };
}

// The slider that the user attends to comes first.
function lookAhead(panel) {
  const fields = new Set([panel.attended, ...MAIN_SLIDERS].filter(Boolean));
  const steps = [...fields].flatMap((field) => {
    const { range, pointerStep, toValue } = panel.rows[field];
    if (range.disabled) return [];
    const byKey = range.matches(":focus-visible") ? nearestPlaces(range, Number(range.step)) : [];
    const places = [...byKey.slice(0, KEY_STEPS_AHEAD), ...nearestPlaces(range, pointerStep)];
    return places.map((place) => [field, toValue(place)]);
  });
  panel.frames.lookAhead(panel.moves, steps);
}

function nearestPlaces(range, step) {
  const [low, high, now] = [range.min, range.max, range.value].map(Number);
  const count = Math.round((high - low) / step) + 1;
  const places = Array.from({ length: count }, (_, i) => Number((low + i * step).toFixed(6)));
  return places.sort((a, b) => Math.abs(a - now) - Math.abs(b - now));
}

function describe(row, slider) {
  const { label, box, range, note } = row;
  if (label.textContent !== slider.label) label.textContent = range.ariaLabel = slider.label;
  if (row.about !== slider.note) note.textContent = row.about = slider.note;
  label.title = slider.help;
  box.disabled = range.disabled = slider.disabled;
}

function showValue(row, value) {
  if (row.boxed !== value) row.box.value = row.boxed = value; // else one being typed is left alone
  if (row.value === value) return;
  row.value = row.range.ariaValueText = value;
  row.range.value = row.toPosition(value);
}
