// What a browser tab remembers across page switches, reloads and restarts of the server.
import { Draft } from "./draft.js";

// Relative to the page, since a proxy may have put the app under a prefix that the server knows nothing of.
export const route = (name) => new URL(name, location.href);

const KEY = `tokenizer-explorer ${route(".").pathname}`;

// Storage can be denied, as in another site's iframe, or full. The tab then remembers until it is reloaded.
function read(part) {
  try {
    return JSON.parse(sessionStorage.getItem(`${KEY} ${part}`));
  } catch {
    return null;
  }
}

function write(part, value) {
  try {
    sessionStorage.removeItem(`${KEY} ${part}`);
    sessionStorage.setItem(`${KEY} ${part}`, JSON.stringify(value));
  } catch {}
}

function open() {
  const drafts = Object.entries(read("drafts") ?? {}).map(([box, saved]) => [box, new Draft(saved)]);
  const opened = { state: read("state"), drafts: Object.fromEntries(drafts), saved: new Set(), usesTabKey: false };
  const store = () => ["state", "drafts"].forEach((part) => write(part, opened[part]));
  // A duplicated tab gets a copy of the storage of one that is still open. A reloaded tab was left first.
  opened.isCopy = !read("left");
  write("left", false);
  addEventListener("pageshow", () => write("left", false));
  addEventListener("pagehide", () => (write("left", !opened.isCopy), store()));
  document.addEventListener("visibilitychange", () => document.hidden && store());
  addEventListener("keydown", ({ key }) => (opened.usesTabKey ||= key === "Tab"), true);
  addEventListener("pointerdown", () => Object.assign(opened, { usesTabKey: false, focused: null }), true);
  addEventListener("focusin", (event) => ([opened.focused] = event.composedPath()), true);
  return opened;
}

export const tab = (globalThis.tokenizerExplorerTab ??= open());

// The server's copy of a text lags behind the typing. It counts only when the app has set the text on purpose.
export function draftOf({ box, text, options, revision, replacesWork }) {
  const draft = (tab.drafts[box] ??= new Draft({ text, options, revision }));
  if (draft.revision !== revision) draft.replace(text, options, replacesWork || draft.isTyped);
  draft.revision = revision;
  return draft;
}
