// Gets the frames of a drag from the server: the one that is wanted first, and while the pointer
// rests, those of the slider's other steps. A frame is kept under the very values it was made for.

const LOOK_AHEAD_MS = 5000; // after the last sign of the user
const keyOf = (moves) => JSON.stringify(Object.entries(moves).sort());

class Frames {
  // `show` is called with a frame and its moves, and `onClose` when no more frames will come.
  constructor(show, onClose) {
    Object.assign(this, { show, kept: new Map(), wanted: null, asked: null, ahead: null });
    Object.assign(this, { wishes: 0, shownWish: 0, tookMs: 0 });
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

  // `steps` are the values of one slider, in the order in which they may be needed.
  lookAhead(moves, field, steps) {
    const line = keyOf({ ...moves, [field]: null });
    if (line !== this.line) this.kept.clear();
    this.line = line;
    this.ahead = { moves: { ...moves }, field, steps, since: performance.now() };
    this.askNext();
  }

  stopLookingAhead() {
    this.ahead = null;
  }

  askNext() {
    clearTimeout(this.timer);
    const frame = this.wanted && this.kept.get(keyOf(this.wanted.moves));
    if (frame) this.present(frame, this.wanted);
    if (this.asked || this.socket.readyState !== WebSocket.OPEN) return;
    if (this.wanted) return this.ask(this.wanted);
    if (!this.ahead) return;

    // A move must wait for a frame that is being made, so the slower they are, the longer the rest.
    const restedMs = performance.now() - Math.max(this.ahead.since, this.shownAt ?? 0);
    const waitMs = 2 * this.tookMs - restedMs;
    if (waitMs > 0) return void (this.timer = setTimeout(() => this.askNext(), waitMs));
    const { moves, field, steps } = this.ahead;
    while (restedMs < LOOK_AHEAD_MS && steps.length) {
      const next = { ...moves, [field]: steps.shift() };
      if (!this.kept.has(keyOf(next))) return this.ask({ moves: next, wish: 0 });
    }
  }

  ask({ moves, wish }) {
    this.asked = { moves, wish, channel: this.channel, at: performance.now() };
    this.socket.send(JSON.stringify({ channel: this.channel, moves }));
  }

  receive(changes) {
    const asked = this.asked;
    this.asked = null;
    this.tookMs = performance.now() - asked.at;
    if (changes) this.received = withUnchangedTraces(changes, this.received);
    if (asked.channel === this.channel) {
      if (!changes) return this.follow(this.channel); // the page is running again
      this.kept.set(keyOf(asked.moves), this.received);
      if (asked.wish > this.shownWish) this.present(this.received, asked);
    }
    this.askNext();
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
