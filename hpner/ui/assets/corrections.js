// Correcting the gold from the cards of Sentences, by mouse or keyboard.
// It only reports what the user asks for. The server decides what that does to the labels.

const RESEND_MS = 2000; // a rerun that another control starts can swallow a report
const REDRAW_MS = 500; // a card that is being drawn anew can be missing for this long
const CARD = ".hpner-sentence[data-sentence]";
const WORDING = {
  accept: ["Accept this mention into the gold", "Accept"],
  change: ["Change this gold mention", "Save"],
  add: ["Add a mention to the gold", "Add"],
};

// Streamlit may load this script more than once, and the page must have one set of listeners.
const editor = (window.hpnerCorrections ??= listen({ pending: [], types: [], place: null }));

export default function ({ data, setTriggerValue }) {
  editor.types = data.types;
  editor.report = () => setTriggerValue("requests", editor.pending);
  editor.pending = editor.pending.filter((request) => !data.handled.includes(request.id));
}

function listen(state) {
  document.addEventListener("click", (event) => {
    const button = event.target.closest?.(`${CARD} button`);
    if (!button || event.detail > 1) return; // a double click's second would land on another Undo
    if (button.dataset.action === "undo") send(button, { undo: button.dataset.id });
    else openDialog(button);
  });
  document.addEventListener("keydown", onKey);
  document.addEventListener("focusin", noteFocus);
  new MutationObserver(restoreFocus).observe(document.body, { childList: true, subtree: true });
  setInterval(reportPending, RESEND_MS);
  return state;
}

// With no card on the page, nothing on the server is listening.
function reportPending() {
  if (editor.pending.length && document.querySelector(CARD)) editor.report();
}

function onKey(event) {
  const button = event.target.closest?.(`${CARD} button`);
  if (!button || event.altKey) return;
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  const card = button.closest(CARD);
  const neighbour = { arrowdown: card.nextElementSibling, arrowup: card.previousElementSibling }[key];
  const request = requestFor(key, button);
  if (neighbour) firstButton(neighbour).focus();
  if (request && !event.repeat) send(button, request); // a held key corrects once
  if (neighbour || request || (event.repeat && key === "enter")) event.preventDefault();
}

function requestFor(key, button) {
  const { action } = button.dataset;
  const undo = [...button.closest(CARD).querySelectorAll('[data-action="undo"]')].at(-1);
  if (key === "a" && action === "accept") return { new: labelOf(button) };
  if (["delete", "backspace"].includes(key) && action === "change") return { old: labelOf(button) };
  if (["u", "ctrl+z"].includes(key) && undo) return { undo: undo.dataset.id };
  return null;
}

// Gives a model's mention if there is one to accept, or else a gold one, or else "Add a mention".
function firstButton(card) {
  const selectors = ['[data-action="accept"]', '[data-action="change"]', "button"];
  return selectors.map((selector) => card.querySelector(selector)).find(Boolean);
}

function labelOf({ dataset }) {
  return { first: Number(dataset.first), last: Number(dataset.last), type: dataset.type };
}

function send(button, request) {
  const { text, sentence } = button.closest(CARD).dataset;
  const id = `${Date.now()}-${Math.random()}`;
  editor.pending = [...editor.pending, { id, text, sentence: Number(sentence), ...request }];
  if (request.new && editor.place?.button === button) editor.place.first = request.new.first;
  reportPending();
}

function noteFocus({ target }) {
  if (target.closest("dialog")) return;
  const card = target.closest(CARD);
  editor.place = card && { button: target, sentence: card.dataset.sentence, ...target.dataset };
}

// The cards are drawn anew after a correction, which drops the keyboard's focus. It goes back to
// the same label, or else to the gold one that starts there, or else stays in the sentence.
function restoreFocus() {
  const { button, sentence, action, first, last, type } = editor.place ?? {};
  if (!button || button.isConnected || document.activeElement !== document.body) return;
  const card = document.querySelector(`${CARD}[data-sentence="${sentence}"]`);
  if (!card) return;
  const alike = [...card.querySelectorAll(`[data-first="${first}"]`)];
  const isSame = ({ dataset }) => dataset.action === action && dataset.last === last && dataset.type === type;
  (alike.find(isSame) ?? alike[0] ?? firstButton(card)).focus({ preventScroll: true });
}

function openDialog(button) {
  const { action } = button.dataset;
  const tokens = JSON.parse(button.closest(CARD).dataset.tokens);
  const given = action === "add" ? { first: 0, last: 0, type: editor.types[0] } : labelOf(button);
  const dialog = newDialog(...WORDING[action]);
  const { type, first, last, remove, confirm } = dialog.querySelector("form").elements;
  for (const name of new Set([...editor.types, given.type])) type.add(new Option(name, name));
  tokens.forEach((token, index) => [first, last].forEach((edge) => edge.add(new Option(token, index))));
  [type.value, first.value, last.value] = [given.type, given.first, given.last];
  remove.hidden = action !== "change";
  showWords(dialog.querySelector(".words"), tokens, first, last);

  dialog.addEventListener("close", () => {
    dialog.remove();
    const old = action === "change" ? given : null;
    const chosen = { first: first.selectedIndex, last: last.selectedIndex, type: type.value };
    if (dialog.returnValue === "confirm") send(button, { old, new: chosen });
    if (dialog.returnValue === "remove") send(button, { old });
  });
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // or a letter that picks a type would be one of streamlit's shortcuts
    if (event.key !== "Enter") return;
    if (event.repeat || event.target.matches("select")) event.preventDefault();
    if (!event.repeat && event.target.matches("select")) confirm.click();
  });
  document.querySelector(".stApp").append(dialog); // there it takes the theme's colours
  dialog.showModal();
  closeWithCard(dialog, button.closest(CARD).dataset);
  ({ accept: confirm, change: type, add: first })[action].focus();
}

// Cancels the dialog on Back or Forward, and when its sentence is no longer on the page.
function closeWithCard(dialog, { text, sentence }) {
  const cancel = () => dialog.close("cancel");
  const isSame = ({ dataset }) => dataset.text === text && dataset.sentence === sentence;
  let wasMissing = false;
  const timer = setInterval(() => {
    const isMissing = ![...document.querySelectorAll(CARD)].some(isSame);
    if (isMissing && wasMissing) cancel();
    wasMissing = isMissing;
  }, REDRAW_MS);
  window.addEventListener("popstate", cancel, true);
  dialog.addEventListener("close", () => {
    clearInterval(timer);
    window.removeEventListener("popstate", cancel, true);
  });
}

function newDialog(title, confirmation) {
  const dialog = document.createElement("dialog");
  dialog.className = "hpner-correcting";
  dialog.setAttribute("aria-label", title);
  dialog.innerHTML = `<form method="dialog"><h3>${title}</h3><p class="words"></p>
    <div><label>First word <select name="first"></select></label>
    <label>Last word <select name="last"></select></label>
    <label>Type <select name="type" required></select></label></div>
    <div><button name="confirm" value="confirm">${confirmation}</button>
    <button name="remove" value="remove">Remove from the gold</button>
    <button value="cancel" formnovalidate>Cancel</button></div>
    <small>Click the first word and then the last to move the edges. In the list, A accepts a
    model's mention, Delete removes a gold one, U undoes, and ↑ and ↓ change sentence.</small></form>`;
  return dialog;
}

// Shows the sentence with the chosen words marked. One click chooses a word, and the next extends it.
function showWords(line, tokens, first, last) {
  let start = null;
  const choose = (from, to) => {
    first.selectedIndex = from;
    last.selectedIndex = to;
    words.forEach((word, index) => word.classList.toggle("chosen", from <= index && index <= to));
  };
  const words = tokens.map((token, index) => {
    const word = document.createElement("span");
    word.textContent = token;
    word.onclick = () => {
      choose(Math.min(start ?? index, index), Math.max(start ?? index, index));
      start = start === null ? index : null;
    };
    line.append(word, " ");
    return word;
  });
  first.onchange = () => choose(first.selectedIndex, Math.max(first.selectedIndex, last.selectedIndex));
  last.onchange = () => choose(Math.min(first.selectedIndex, last.selectedIndex), last.selectedIndex);
  first.onchange();
}
