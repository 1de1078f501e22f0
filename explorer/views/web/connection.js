// A live view's way to the server: a WebSocket to the app's typing route.
import { route } from "./tab.js";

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

// The host of the view that `viewOf` returns. The component gives it `rerun`.
export function openHost(viewOf) {
  const connection = new Connection(() => viewOf().resend());
  const host = {
    async send(message) {
      const view = viewOf();
      const { tab, draft } = view.data;
      const reply = await connection.send({ ...message, tab, box: draft.box, revision: draft.revision });
      if (reply.needsNewTab) {
        // Streamlit reconnects without running the page, and only a run opens a tab state.
        host.rerun();
        clearTimeout(host.retry);
        host.retry = setTimeout(() => connection.closed || view.resend(), 2 * RETRY_MS);
      }
      // The page was drawn from an older text, as when the last keys came just before a page switch.
      if (reply.changesPage && message.ask === "update") view.unannounced = true;
      return reply;
    },
    // Edits still on their way reach the server first.
    close() {
      viewOf().inTurn(() => connection.close());
      viewOf().root.remove();
    },
  };
  return host;
}
