// On every page, and unseen: it tells a new session what the tab remembers, and saves the files that are ready.
import { saveFile } from "./taking.js";
import { draftOf, route, tab } from "./tab.js";

async function save({ id, name }) {
  tab.saved.add(id);
  const response = await fetch(route(`saved?id=${id}`), { method: "POST", headers: { "X-Tab": tab.state.secret } });
  if (response.ok) saveFile(await response.blob(), name);
}

export default function render({ data, setTriggerValue }) {
  if (data.question) {
    // An unedited template may be that of a model which the tab has left since, and would pass for an edit.
    const kept = Object.entries(tab.drafts).filter(([, { options }]) => !options.followsModel);
    const drafts = kept.map(([box, { text, options, revision }]) => {
      return { box, text: text.length > 2 * data.mostChars ? null : text, options, revision };
    });
    if (tab.answered !== data.question) setTriggerValue("answer", { state: tab.state, isCopy: tab.isCopy, drafts });
    tab.answered = data.question;
    return;
  }
  Object.assign(tab, { state: data.state, isCopy: false });
  draftOf(data.draft);
  data.files.filter(({ id }) => !tab.saved.has(id)).forEach(save);
}
