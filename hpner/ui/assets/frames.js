// Gets the frames of a drag from the server: the one that is wanted first, and while the user
// rests, those of the sliders' other steps. A frame is kept under the very values it was made for.

const LOOK_AHEAD_MS = 30000; // after the last sign of the user, or after the models have loaded
const RETRY_MS = 500;
const LONGEST_REST_MS = 2000;
const keyOf = (moves) => JSON.stringify(Object.entries(moves).sort());

class Frames {
  // `show` is called with a frame and its moves, and `onClose` when no more frames will come.
  constructor(show, onClose) {
    Object.assign(this, { show, kept: new Map(), wanted: null, asked: null, ahead: null });
    Object.assign(this, { wishes: 0, shownWish: 0, tookMs: 0, declinedAt: 0 });
    const address = new URL("/hpner/frames", location.href.replace(/^http/, "ws"));
    this.socket = new WebSocket(address);
    this.socket.onopen = () => this.askNext();
    this.socket.onclose = onClose;
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
  }

  get isClosed() {
    return this.socket.readyState > WebSocket.OPEN;
  }

  // Moves count from the selection with which the page last ran, and which a channel stands for.
  follow(channel) {
    this.channel = channel;
    this.kept.clear();
    this.ahead = null;
    this.forget();
  }

  // Shows nothing that has been wanted so far.
  forget() {
    this.wanted = null;
    this.shownWish = this.wishes;
  }

  want(moves) {
    this.wanted = { moves: { ...moves }, wish: ++this.wishes };
    this.askNext();
  }

  // `steps` are pairs of a slider and a value, in the order in which they may be needed.
  lookAhead(moves, steps) {
    for (const [key, kept] of this.kept) {
      const fields = Object.keys({ ...moves, ...kept.moves });
      const differing = fields.filter((field) => moves[field] !== kept.moves[field]);
      if (differing.length > 1) this.kept.delete(key); // no one slider leads to it from here
    }
    const queue = steps.map(([field, value]) => ({ ...moves, [field]: value }));
    this.ahead = { queue, since: performance.now() };
    this.askNext();
  }

  askNext() {
    clearTimeout(this.timer);
    const frame = this.wanted && this.kept.get(keyOf(this.wanted.moves))?.frame;
    if (frame) this.present(frame, this.wanted);
    if (this.asked || this.socket.readyState !== WebSocket.OPEN) return;
    if (this.wanted) return this.ask(this.wanted);
    if (!this.ahead) return;

    // A move must wait for a frame that is being made, so the slower they are, the longer the rest.
    const restedMs = performance.now() - Math.max(this.ahead.since, this.shownAt ?? 0);
    const waitMs = Math.min(3 * this.tookMs, LONGEST_REST_MS) - restedMs;
    if (waitMs > 0) return void (this.timer = setTimeout(() => this.askNext(), waitMs));
    const isInTime = Math.min(restedMs, performance.now() - this.declinedAt) < LOOK_AHEAD_MS;
    while (isInTime && !document.hidden && this.ahead.queue.length) {
      const moves = this.ahead.queue.shift();
      if (!this.kept.has(keyOf(moves))) return this.ask({ moves, wish: 0 });
    }
  }

  ask({ moves, wish }) {
    this.asked = { moves, wish, channel: this.channel, at: performance.now() };
    this.socket.send(JSON.stringify({ channel: this.channel, moves, is_ahead: !wish }));
  }

  receive(changes) {
    const asked = this.asked;
    this.asked = null;
    if (changes) this.tookMs = performance.now() - asked.at;
    if (changes) this.received = withUnchangedTraces(changes, this.received);
    if (asked.channel === this.channel) {
      if (!changes) return this.declined(asked);
      this.kept.set(keyOf(asked.moves), { moves: asked.moves, frame: this.received });
      if (asked.wish > this.shownWish) this.present(this.received, asked);
    }
    this.askNext();
  }

  // The page is running again, or the models are still loading.
  declined({ moves, wish }) {
    if (wish) return this.forget();
    this.ahead?.queue.unshift(moves);
    this.declinedAt = performance.now();
    if (this.wanted) this.askNext();
    else this.timer = setTimeout(() => this.askNext(), RETRY_MS);
  }

  // The pointer may be further on by now. A frame never follows that of a later move.
  present(frame, { moves, wish }) {
    this.shownWish = wish;
    this.shownAt = performance.now();
    if (wish === this.wanted?.wish) this.wanted = null;
    this.show(frame, moves);
  }
}

// The reverse of `changes` in server.py.
function withUnchangedTraces(changes, last) {
  changes.figures.forEach((figure, index) => {
    figure.data = figure.data.map((trace, place) => trace ?? last.figures[index].data[place]);
  });
  return changes;
}
