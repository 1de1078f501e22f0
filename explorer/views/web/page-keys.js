// Steps follow the keys wherever the focus is, since a teacher at a projector cannot hunt for it.
import { tab } from "./tab.js";

// A click leaves the focus on these. They keep the arrow keys only for someone who came by the Tab key.
const CHOOSERS = "[role=radio], [role=radiogroup] *, [role=tab], [role=combobox]";

// Returns a function that gives the keys back.
export function takePageKeys(transport) {
  const pressed = (event) => {
    const [field] = event.composedPath();
    if (field.ariaExpanded === "true" || field.closest?.("[role=listbox], [role=dialog]")) return;
    if (field.matches?.(CHOOSERS) && !tab.usesTabKey) transport.obey(event);
    else transport.pressed(event);
  };
  document.addEventListener("keydown", pressed, true);
  return () => document.removeEventListener("keydown", pressed, true);
}
