// Times the answer to the next click or key: when the page last changed, and when it first
// showed progress, which is a spinner, a bar or the frame's "Working…".
() => {
  const PROGRESS = `[data-testid="stSpinner"], [data-testid="stSpinnerIcon"], .stProgress,
    button[aria-busy="true"]`;
  window.timing?.observer.disconnect();
  const timing = (window.timing = { start: null, changed: 0, progress: null });
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, (event) => (timing.start ??= event.timeStamp), true);
  }
  addEventListener("animationstart", ({ animationName }) => {
    if (animationName !== "hpner-working" || timing.start === null) return;
    timing.progress ??= performance.now() - timing.start;
  });
  timing.observer = new MutationObserver(() => {
    if (timing.start === null) return;
    timing.changed = performance.now() - timing.start;
    const isShown = [...document.querySelectorAll(PROGRESS)].some((sign) => sign.checkVisibility());
    if (isShown) timing.progress ??= timing.changed;
  });
  const changes = { subtree: true, childList: true, characterData: true, attributes: true };
  timing.observer.observe(document.querySelector('[data-testid="stApp"]'), changes);
}
