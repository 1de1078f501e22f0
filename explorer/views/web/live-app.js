// The live view as a Streamlit component, talking to the app's typing route over a WebSocket.
import { DEFAULT_OPTIONS, Live } from "./live.js";

const RETRY_MS = 1000;
const OPTIONS_KEY = "tokenizer-explorer-options";
const GONE = "The server is not answering, so the tokens below may be out of date. Your text is kept. Trying again…";

class Connection {
  constructor(path, onChange) {
    Object.assign(this, { path, onChange });
    this.connect();
  }

  connect() {
    const socket = (this.socket = new WebSocket(location.origin.replace("http", "ws") + this.path));
    this.opened = new Promise((resolve) => {
      socket.addEventListener("open", resolve);
      socket.addEventListener("close", resolve);
    });
    socket.onmessage = ({ data }) => this.pending.resolve(JSON.parse(data));
    socket.onclose = () => {
      this.pending?.reject(Error(GONE));
      if (this.closed) return;
      this.onChange();
      setTimeout(() => this.closed || (this.connect(), this.socket.addEventListener("open", this.onChange)), RETRY_MS);
    };
  }

  async send(message) {
    if (this.socket.readyState === WebSocket.CONNECTING) await this.opened;
    if (this.socket.readyState !== WebSocket.OPEN) throw Error(GONE);
    this.socket.send(JSON.stringify(message));
    return new Promise((resolve, reject) => (this.pending = { resolve, reject }));
  }

  close() {
    this.closed = true;
    this.socket.close();
  }
}

// The shared text as it was when its box left the last page. The server may not have had the last keys by then.
function startingText({ box, revision, text }) {
  const left = globalThis.explorerLeftText;
  return left && !box && (!revision || revision === left.revision) ? left.text : text;
}

function start(parentElement, data) {
  const root = parentElement.appendChild(document.createElement("div"));
  const connection = new Connection(data.route, () => live.resend());
  const host = {
    async send(message) {
      const reply = await connection.send({ ...message, desk: live.data.desk, box: live.data.box });
      if (reply.needsNewDesk) {
        // Streamlit reconnects without running the page, and only a run opens a desk.
        host.rerun();
        clearTimeout(host.retry);
        host.retry = setTimeout(() => connection.closed || live.resend(), 2 * RETRY_MS);
      }
      return reply;
    },
    saveOptions: (options) => sessionStorage.setItem(OPTIONS_KEY, JSON.stringify(options)),
  };
  const options = { ...DEFAULT_OPTIONS, ...JSON.parse(sessionStorage.getItem(OPTIONS_KEY)) };
  const live = new Live(root, host, { ...data, text: startingText(data) }, options);
  live.unannounced = live.box.text !== data.text;
  live.box.onChange = (text) => {
    if (!live.data.box) globalThis.explorerLeftText = { text, revision: live.data.revision };
  };
  return { live, connection };
}

export default function render({ parentElement, data, setTriggerValue }) {
  const earlier = parentElement.explorer?.live.data;
  const { live, connection } = (parentElement.explorer ??= start(parentElement, data));
  live.host.open = (target) => setTriggerValue("open", target);
  live.host.rerun = () => setTriggerValue("rerun", Date.now());
  live.host.paused = () => data.rerunOnPause && live.host.rerun();
  if (earlier) {
    // A rerun echoes the text as it was a moment ago. Only a text that the app set on purpose replaces the box's.
    const replaced = data.revision && data.revision !== earlier.revision;
    live.data = data;
    if (replaced) {
      live.box.set(data.text);
      live.place = { position: 0 };
    }
    if (replaced || data.desk !== earlier.desk) live.known = null;
    const changed = ["desk", "look", "tokenizers", "digests"].some((key) => `${data[key]}` !== `${earlier[key]}`);
    if (replaced || changed) live.configure(data);
  }
  return () => {
    // Edits still on their way reach the server first.
    live.inTurn(() => connection.close());
    live.root.remove();
    delete parentElement.explorer;
  };
}
