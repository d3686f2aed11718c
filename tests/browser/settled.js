// Whether nothing has been running or awaited for a moment. `wait` tells one wait from the next.
(wait) => {
  const QUIET_MS = 200;
  const START_MS = 3000; // a very short run may never be seen to start
  const RERUN = 0x5a; // the first byte of a message that asks streamlit for a run
  const app = document.querySelector('[data-testid="stApp"]');
  if (!app) return false;
  if (!window.settling) {
    window.settling = { askedAt: 0 };
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
      if (message[0] === RERUN) settling.askedAt = Date.now();
      send.call(this, message);
    };
    const attributeFilter = ["data-test-script-state"];
    new MutationObserver(() => (settling.askedAt = 0)).observe(app, { attributeFilter });
  }
  const isBusy =
    app.dataset.testScriptState !== "notRunning" ||
    Date.now() < settling.askedAt + START_MS ||
    document.querySelector('[aria-busy="true"], [data-testid="stSkeleton"]') ||
    document.querySelector(".stDownloadButton [data-testid=stSpinnerIcon]") ||
    document.querySelector(".hpner-charts > div:empty")?.checkVisibility() ||
    window.hpnerAddress?.awaited ||
    window.hpnerAddress?.timer;
  if (isBusy || settling.wait !== wait) Object.assign(settling, { wait, since: Date.now() });
  return Date.now() > settling.since + QUIET_MS;
}
