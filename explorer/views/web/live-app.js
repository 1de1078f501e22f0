// The live view as a Streamlit component, talking to the app's typing route over a WebSocket.
import { Live } from "./live.js";
import { draftOf, route, tab } from "./tab.js";

const RETRY_MS = 1000;
const GONE = "The server is not answering, so the tokens below may be out of date. Your text is kept. Trying again…";

class Connection {
  constructor(onChange) {
    this.onChange = onChange;
    this.connect();
  }

  connect() {
    const socket = (this.socket = new WebSocket(route("typing").href.replace("http", "ws")));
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
  const connection = new Connection(() => live.resend());
  const host = {
    async send(message) {
      const { tab, draft } = live.data;
      const reply = await connection.send({ ...message, tab, box: draft.box, revision: draft.revision });
      if (reply.needsNewTab) {
        // Streamlit reconnects without running the page, and only a run opens a tab state.
        host.rerun();
        clearTimeout(host.retry);
        host.retry = setTimeout(() => connection.closed || live.resend(), 2 * RETRY_MS);
      }
      // The page was drawn from an older text, as when the last keys came just before a page switch.
      if (reply.changesPage && message.ask === "update") live.unannounced = true;
      return reply;
    },
  };
  const live = new Live(root, host, data, draftOf(data.draft));
  takeOverFocus(live.box.input, data.draft.box);
  return { live, connection };
}

// A page is drawn afresh when its session is new, as after a restart of the server, perhaps in the middle of a word.
function takeOverFocus(input, box) {
  const { focused } = tab;
  input.dataset.box = box;
  if (focused?.dataset?.box !== box || focused.isConnected) return;
  input.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  input.focus();
}

export default function render({ parentElement, data, setTriggerValue }) {
  const earlier = parentElement.explorer?.live.data;
  const { live, connection } = (parentElement.explorer ??= start(parentElement, data));
  live.host.open = (target) => setTriggerValue("open", target);
  live.host.rerun = () => setTriggerValue("rerun", Date.now());
  live.host.paused = () => data.rerunOnPause && live.host.rerun();
  if (earlier) {
    const replaced = data.draft.revision !== earlier.draft.revision;
    const changed = ["tab", "look", "tokenizers", "digests"].some((key) => `${data[key]}` !== `${earlier[key]}`);
    live.data = data;
    if (replaced || data.tab !== earlier.tab) live.known = null;
    if (replaced) {
      draftOf(data.draft);
      live.showDraft();
    }
    if (changed) live.configure(data);
  }
  return () => {
    // Edits still on their way reach the server first.
    live.inTurn(() => connection.close());
    live.root.remove();
    delete parentElement.explorer;
  };
}
