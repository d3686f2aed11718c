// Keeps the selection in the address, without adding to the browser's history.

const PAUSE_MS = 200; // browsers ignore or refuse a faster stream of changes

export default function ({ data }) {
  const address = (window.hpnerAddress ??= { timer: null });
  address.set = (query) => {
    address.query = query;
    if (address.timer === null) write(address);
  };
  address.set(data.query);
}

function write(address) {
  const url = new URL(location.href);
  url.search = address.query;
  address.timer = null;
  if (url.href === location.href) return;
  history.replaceState(history.state, "", url);
  address.timer = setTimeout(() => write(address), PAUSE_MS);
}
