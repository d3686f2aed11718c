// Shows a review's mentions one at a time, and takes Y, N and U wherever the focus is. The next
// mention shows at once. A mark stays in the tab's storage until the server has saved it, so a
// reload or a restart loses none.

const PATIENCE_MS = 2000; // after which an unanswered report is sent again
const ACTIONS = {
  y: (panel) => mark(panel, true),
  n: (panel) => mark(panel, false),
  u: undo,
};
const LAYOUT = `
  <header><b></b><span></span></header>
  <progress aria-label="Marks made"></progress>
  <div class="mention hpner-preview" aria-live="polite"></div>
  <div class="keys">
    <button data-key="y" aria-keyshortcuts="Y">Right <kbd>Y</kbd></button>
    <button data-key="n" aria-keyshortcuts="N">Wrong <kbd>N</kbd></button>
    <button data-key="u" aria-keyshortcuts="U">Undo <kbd>U</kbd></button>
    <span role="status"></span>
  </div>
  <p role="alert"></p>`;

export default function ({ data: bytes, parentElement, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const panel = (parentElement.hpnerMarking ??= newPanel(parentElement, data));
  panel.report = (report) => setStateValue("report", report);
  panel.data = data;
  Object.assign(panel.mentions, data.mentions);
  if (panel.inFlight?.id === data.saved) settle(panel);
  send(panel);
  draw(panel);
}

function newPanel(parent, data) {
  const root = parent.appendChild(document.createElement("section"));
  root.className = "hpner-marking";
  root.ariaLabel = "Marking";
  root.innerHTML = LAYOUT;
  const store = `hpner marks ${data.review} ${data.sample}`;
  // `unsaved` has, under each mention's place, the mark that this tab saw there and its new one.
  const unsaved = JSON.parse(sessionStorage.getItem(store) ?? "{}");
  const panel = { root, store, unsaved, mentions: {}, history: [], inFlight: null };
  for (const button of root.querySelectorAll("button")) {
    // A double click or a held Enter would go on to mark a mention that nobody has read.
    button.onclick = (event) => {
      if (event.detail < 2) ACTIONS[button.dataset.key](panel);
    };
    button.onkeydown = (event) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    };
  }
  const listener = (event) => {
    if (root.isConnected) press(panel, event);
    else window.removeEventListener("keydown", listener, true);
  };
  window.addEventListener("keydown", listener, true);
  return panel;
}

function press(panel, event) {
  // A keyboard with no Latin letters goes by where the key is.
  const isLatin = /^[ -~]+$/.test(event.key);
  const key = (isLatin ? event.key : event.code.replace("Key", "")).toLowerCase();
  const isTyping = event.target.matches?.("textarea, input:is([type=text], [type=number])");
  if (!ACTIONS[key] || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) ACTIONS[key](panel);
}

function marks(panel) {
  const all = [...panel.data.marks];
  for (const [place, change] of Object.entries(panel.unsaved)) all[place] = change.new;
  return all;
}

function mark(panel, isRight) {
  if (!(panel.shown in panel.mentions)) return;
  panel.history.push(panel.shown);
  change(panel, panel.shown, isRight);
}

function undo(panel) {
  const all = marks(panel);
  const next = all.includes(null) ? all.indexOf(null) : all.length;
  const place = panel.history.pop() ?? next - 1;
  if (place >= 0) change(panel, place, null);
}

function change(panel, place, value) {
  const old = place in panel.unsaved ? panel.unsaved[place].old : panel.data.marks[place];
  panel.unsaved[place] = { old, new: value };
  sessionStorage.setItem(panel.store, JSON.stringify(panel.unsaved));
  draw(panel);
  send(panel);
}

// One report is in flight at a time. Sending one twice does no harm.
function send(panel) {
  const entries = Object.entries(panel.unsaved);
  if (panel.inFlight || !entries.length) return;
  const changes = entries.map(([place, change]) => [Number(place), change.old, change.new]);
  const report = { id: `${Date.now()} ${Math.random()}`, sample: panel.data.sample, changes };
  const timer = setInterval(() => {
    if (!panel.root.isConnected) return clearInterval(timer);
    panel.inFlight.tries += 1;
    panel.report({ ...report, tries: panel.inFlight.tries });
    draw(panel);
  }, PATIENCE_MS);
  panel.inFlight = { ...report, timer, tries: 0 };
  panel.report(report);
}

function settle(panel) {
  clearInterval(panel.inFlight.timer);
  for (const [place, , saved] of panel.inFlight.changes) {
    if (panel.unsaved[place].new === saved) delete panel.unsaved[place];
    else panel.unsaved[place].old = saved;
  }
  panel.inFlight = null;
  sessionStorage.setItem(panel.store, JSON.stringify(panel.unsaved));
}

function draw(panel) {
  const all = marks(panel);
  const next = all.indexOf(null);
  const isDone = next < 0;
  const total = all.length.toLocaleString("en");
  const made = all.filter((each) => each !== null).length;
  const part = (selector) => panel.root.querySelector(selector);

  const number = (next + 1).toLocaleString("en");
  write(part("header b"), isDone ? `All ${total} are marked.` : `Mention ${number} of ${total}`);
  write(part("header span"), isDone ? "" : panel.data.rule);
  Object.assign(part("progress"), { max: all.length, value: made });
  const html = isDone ? "" : (panel.mentions[next] ?? "<p>Waiting for the next mention…</p>");
  if (panel.html !== html) part(".mention").innerHTML = panel.html = html;
  panel.shown = next;
  panel.root.classList.toggle("done", isDone);
  part("[data-key=u]").ariaDisabled = String(!made);
  write(part("[role=status]"), status(panel, all));
  write(part("[role=alert]"), panel.data.notice);
  panel.root.dataset.unsaved = Object.keys(panel.unsaved).length;
}

function status(panel, all) {
  const unsaved = Object.keys(panel.unsaved).length;
  if (unsaved && panel.inFlight?.tries) {
    return `Not saved yet: ${unsaved}. Keep this tab open, and they are saved when hpner answers.`;
  }
  const last = panel.history.at(-1);
  if (last === undefined || all[last] === null) return "Each mark is saved at once.";
  return `Mention ${(last + 1).toLocaleString("en")} is marked ${all[last] ? "right" : "wrong"}.`;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
