// Keeps the user's place: the selection in the address, one history entry for each visit to a
// page, and that entry's scroll position. Back, Forward and a new connection show the address.

const PAUSE_MS = 200; // browsers ignore or refuse a faster stream of changes
const GROWING_MS = 2000; // how long a finished page may still grow, as its charts are drawn
const RETURN = "return"; // see state.read_address()

export default function ({ data }) {
  const address = (window.hpnerAddress ??= start());
  if (data.order < address.order) return; // it was sent before one that has been written
  if (address.awaited && data.answers !== address.awaited) return;
  address.order = data.order;
  address.awaited = null;
  address.set(data.query);
}

function start() {
  // `awaited` names a return that the server has yet to answer. Until it does, what it sends is
  // of the view that the user left.
  const address = { query: null, timer: null, order: 0, awaited: null, scrollWanted: null };
  address.set = (query) => {
    if (address.awaited) return;
    address.query = query;
    if (address.timer === null) write(address);
  };
  if (!history.state?.entry) history.replaceState({ entry: newName() }, "");
  addOneEntryForEachPage(address);
  returnToTheAddress(address);
  rememberScrolling(address);
  restoreScrolling(address);
  return address;
}

function write(address) {
  clearTimeout(address.timer);
  address.timer = null;
  const url = new URL(location.href);
  url.search = address.query ?? url.search;
  if (url.href === location.href) return;
  history.replaceState(history.state, "", url);
  address.timer = setTimeout(() => write(address), PAUSE_MS);
}

// On a change of page, streamlit adds one entry that clears the query, and another for the page.
function addOneEntryForEachPage(address) {
  const push = history.pushState.bind(history);
  history.pushState = (_state, title, to) => {
    const url = new URL(to, location.href);
    if (url.pathname === location.pathname) return;
    write(address);
    url.search = location.search;
    push({ entry: newName() }, title, url);
    address.scrollWanted = null;
    scroller()?.scrollTo(0, 0);
  };
}

// Streamlit answers "popstate" by sending the address to the server. We have it send the address
// with a mark, so that the server knows to prefer it to the selection that it holds.
function returnToTheAddress(address) {
  const show = () => {
    Object.assign(address, { awaited: newName(), query: null, order: 0 });
    const { href, search, pathname } = location;
    const mark = `${search ? "&" : "?"}${RETURN}=${address.awaited}`;
    history.replaceState(history.state, "", pathname + search + mark);
    dispatchEvent(new Event("popstate"));
    history.replaceState(history.state, "", href);
    restoreScrolling(address);
  };
  const onReturn = (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation(); // or two runs of the page would overlap
    show();
  };
  addEventListener("popstate", onReturn, { capture: true });

  // A server that has restarted knows nothing of this tab.
  const onConnection = () => app().dataset.testConnectionState === "CONNECTED" && show();
  const attributeFilter = ["data-test-connection-state"];
  new MutationObserver(onConnection).observe(app(), { attributeFilter });
}

function rememberScrolling(address) {
  const remember = () => {
    if (address.scrollWanted !== null || !scroller()) return;
    sessionStorage.setItem(scrollKey(), scroller().scrollTop);
  };
  // While a page runs, the scrolling may be that of its parts coming and going.
  addEventListener("scroll", () => isIdle() && remember(), { capture: true, passive: true });
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const takeOver = () => {
      address.scrollWanted = null;
      remember();
    };
    addEventListener(type, takeOver, { capture: true, passive: true });
  }
}

// The page arrives in parts, so this scrolls until it is whole, or until the user takes over.
function restoreScrolling(address) {
  const wanted = { top: Number(sessionStorage.getItem(scrollKey())), busyAt: performance.now() };
  address.scrollWanted = wanted;
  const step = () => {
    if (address.scrollWanted !== wanted) return;
    scroller()?.scrollTo(0, wanted.top);
    if (address.awaited || !isIdle()) wanted.busyAt = performance.now();
    if (wanted.top && performance.now() < wanted.busyAt + GROWING_MS) setTimeout(step, 50);
    else address.scrollWanted = null;
  };
  step();
}

const app = () => document.querySelector('[data-testid="stApp"]');
const scroller = () => document.querySelector('[data-testid="stMain"]');
const isIdle = () => app().dataset.testScriptState === "notRunning";
const scrollKey = () => `hpner-scroll-${history.state?.entry}`;
const newName = () => Math.random().toString(36).slice(2);
