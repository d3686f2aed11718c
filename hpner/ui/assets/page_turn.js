// After a turn of the page, shows the top of the new page and takes the keyboard's focus there.

let turnsSeen = null;

export default function ({ data }) {
  const hasTurned = turnsSeen !== null && data.turns > turnsSeen;
  turnsSeen = data.turns;
  if (!hasTurned) return;
  const focused = document.activeElement;
  if (focused === document.body || focused.closest('[class*="st-key-below_"]')) {
    const above = document.querySelectorAll('[class*="st-key-above_"] button:enabled');
    [...above].at(-1)?.focus({ preventScroll: true });
  }
  document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
}
