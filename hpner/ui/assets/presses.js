// Makes a press of a button act once, and on what the user has typed.
//
// Streamlit sends a box's text on Enter or when the focus leaves, and a button acts on the page as
// it was last drawn. So after typing, and for every download, a press is held. We ask the server a
// numbered question, which travels with the text, and press when the page has been drawn again.

const BUTTON = ":is(.stButton, .stDownloadButton) button";
const LINK = '[data-testid="stTopNavLink"]';
const BOX = 'textarea, input:is([type="text"], [type="number"]):not([role="combobox"])';
const INVALID_BOX = '.stNumberInput input[aria-describedby$="validation-error"]';
const FAILURE = '[data-testid="stDownloadButtonError"]';
const START_MS = 700; // the time in which the server starts the run that a message asks for

export default function ({ data, setStateValue }) {
  const presses = (window.hpnerPresses ??= start());
  presses.send = (question) => setStateValue("question", question);
  presses.answered = Math.max(presses.answered, data.answers ?? 0);
  if (data.refuses) drop(presses); // it would act on the value that was there before
}

function start() {
  // `typed` is a box whose text has not been sent, and `last` is a press that is being acted on.
  const presses = { asked: 0, answered: 0, busyAt: 0, typed: null, held: null, last: null };
  const onCapture = (type, listener) => addEventListener(type, listener, { capture: true });

  onCapture("input", ({ target }) => {
    if (target.matches(BOX)) presses.typed = target;
  });
  addEventListener("focusout", ({ target }) => target === presses.typed && ask(presses));
  onCapture("keydown", ({ key, target }) => {
    if (key === "Enter" && target === presses.typed && target.matches("input")) ask(presses);
  });
  // Sending the text now could move the button from under the pointer before it is released.
  onCapture("mousedown", (event) => {
    if (presses.typed && event.target.closest(`${BUTTON}, ${LINK}`)) event.preventDefault();
  });
  // A disabled button gets no click, but the typed text may be what enables it.
  onCapture("pointerup", ({ target }) => {
    const button = target.closest(BUTTON);
    if (button?.disabled && !isAnswered(presses)) hold(presses, button);
  });
  onCapture("invalid", () => drop(presses)); // a script's own box has refused what was typed
  onCapture("click", (event) => onClick(presses, event));

  const onRun = () => {
    presses.busyAt = performance.now();
    if (isIdle()) presses.last = null;
  };
  new MutationObserver(onRun).observe(app(), { attributeFilter: ["data-test-script-state"] });
  return presses;
}

function onClick(presses, event) {
  const target = event.target.closest(`${BUTTON}, ${LINK}`);
  if (!target || target === presses.released) return;
  const stop = () => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  if (target.matches(LINK)) {
    drop(presses);
    const opensATab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (opensATab || isAnswered(presses)) return;
  } else if (event.detail === 2 || isRepeat(presses, target)) {
    return stop();
  } else if (isAnswered(presses) && !isDownload(target) && !invalidBox()) {
    return noteThePress(presses, target);
  }
  stop();
  hold(presses, target);
}

// Whether this is another press of a button that is still being acted on.
function isRepeat({ last, held }, button) {
  if (held?.name === nameOf(button)) return true;
  if (last?.name !== nameOf(button)) return false;
  return !isIdle() || performance.now() < last.at + START_MS;
}

function noteThePress(presses, button) {
  presses.last = { name: nameOf(button), at: performance.now() };
}

async function hold(presses, target) {
  drop(presses);
  const held = (presses.held = { target, name: nameOf(target) });
  const isLink = target.matches(LINK);
  target.ariaBusy = "true";
  presses.typed?.blur();
  target.focus({ preventScroll: true });
  if (isAnswered(presses) || presses.typed) ask(presses);
  while (presses.held === held && !(isAnswered(presses) && (isLink || isIdle()))) {
    // A question that left together with a fragment's change has reached only that fragment.
    if (isIdle() && performance.now() > presses.busyAt + START_MS) ask(presses);
    await pause();
  }
  await pause(); // for the last parts of the page to be drawn
  if (presses.held !== held) return;
  drop(presses);
  if (!isLink && invalidBox()) return invalidBox().focus();
  const sameButton = (button) => isShown(button) && nameOf(button) === held.name;
  const now = target.isConnected ? target : [...document.querySelectorAll(BUTTON)].find(sameButton);
  if (now && !now.disabled) release(presses, now);
}

function release(presses, target) {
  presses.released = target;
  target.click();
  presses.released = null;
  if (isDownload(target)) explainAFailure(presses, target);
  else noteThePress(presses, target);
}

function drop(presses) {
  if (presses.held) presses.held.target.ariaBusy = null;
  presses.held = null;
}

// Streamlit's own message gives no cause, and soon goes. The page's next run says more.
async function explainAFailure(presses, button) {
  do await pause();
  while (button.isConnected && button.disabled);
  if (document.querySelector(FAILURE)) ask(presses);
}

function ask(presses) {
  presses.typed = null;
  presses.busyAt = performance.now();
  presses.asked += 1;
  presses.send(presses.asked);
}

// A button's key, or else its label. Either finds it again after the page has been drawn anew.
function nameOf(button) {
  const classes = [...(button.closest(".stElementContainer")?.classList ?? [])];
  return classes.find((name) => name.startsWith("st-key-")) ?? button.textContent;
}

const app = () => document.querySelector('[data-testid="stApp"]');
const isIdle = () => app().dataset.testScriptState === "notRunning";
const isAnswered = (presses) => !presses.typed && presses.answered >= presses.asked;
const isDownload = (button) => Boolean(button.closest(".stDownloadButton"));
const isShown = (element) => element.checkVisibility();
const invalidBox = () => [...document.querySelectorAll(INVALID_BOX)].find(isShown);
const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
