// What the toolbars share: menus that close, actions that report, and files to open.

export async function readText(file, mostChars) {
  if (file.size > 4 * mostChars) throw Error(`This file is over the limit of ${mostChars.toLocaleString("en")} characters.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw Error("This file is not UTF-8 text. Save it as UTF-8 and open it again.");
  }
}

export function linkWith({ linkQuery, linkChars }, entries) {
  const address = `${location.origin}${location.pathname}?${linkQuery}&${new URLSearchParams(entries)}`;
  if (address.length > linkChars) throw Error("This text is too long for a link. Share it as a file.");
  return address;
}

// A button runs the action that its data-action names, and `open` picks a file for `take`.
export function wireMenus(view, actions, take) {
  const { root } = view;
  const picker = view.find("[type=file]");
  const closeMenus = (except) => {
    for (const menu of root.querySelectorAll(".menu")) menu.open &&= menu === except;
  };
  const attempt = async (action) => {
    const flash = view.find(".flash");
    flash.textContent = (await action().catch((error) => view.complain(error.message))) ?? "";
    setTimeout(() => (flash.textContent = ""), 6000);
  };
  root.addEventListener("click", ({ target }) => {
    const { action } = target.dataset;
    if (action === "open") picker.click();
    else if (action) attempt(actions[action]);
    closeMenus(action ? null : target.closest(".menu"));
  });
  root.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    await attempt(async () => take(await readText(file, view.data.mostChars), file.name));
    picker.value = "";
  });
}
