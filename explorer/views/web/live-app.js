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

function start(parentElement, data) {
  const root = parentElement.appendChild(document.createElement("div"));
  const connection = new Connection(data.route, () => live.resend());
  const host = {
    send: (message) => connection.send({ ...message, desk: live.data.desk }),
    saveOptions: (options) => sessionStorage.setItem(OPTIONS_KEY, JSON.stringify(options)),
  };
  const live = new Live(root, host, data, { ...DEFAULT_OPTIONS, ...JSON.parse(sessionStorage.getItem(OPTIONS_KEY)) });
  return { live, connection };
}

export default function render({ parentElement, data, setTriggerValue }) {
  const earlier = parentElement.explorer?.live.data;
  const { live, connection } = (parentElement.explorer ??= start(parentElement, data));
  live.host.open = (target) => setTriggerValue("open", target);
  live.host.paused = () => data.rerunOnPause && setTriggerValue("paused", Date.now());
  if (earlier) {
    // A rerun echoes the text as it was a moment ago. Only a text that the app set on purpose replaces the box's.
    const replaced = data.revision && data.revision !== earlier.revision;
    if (replaced) {
      live.box.set(data.text);
      live.place = { position: 0 };
    }
    if (replaced || data.desk !== earlier.desk) live.known = null;
    const changed = ["desk", "look", "tokenizers"].some((key) => `${data[key]}` !== `${earlier[key]}`);
    if (replaced || changed) live.configure(data);
    live.data = data;
  }
  return () => {
    // Edits still on their way reach the server first.
    live.inTurn(() => connection.close());
    live.root.remove();
    delete parentElement.explorer;
  };
}
