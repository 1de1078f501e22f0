// The training player as a Streamlit component.
import { takePageKeys } from "./page-keys.js";
import { mount } from "./training.js";

export default function render({ parentElement, data }) {
  const root = parentElement.querySelector(".tx") ?? parentElement.appendChild(document.createElement("div"));
  const isNew = root.player?.data.key !== data.key;
  const moves = root.player?.transport.moves ?? [];
  root.className = `tx ${data.look}`;
  mount(root, data);
  const { transport } = root.player;
  // A field reports its edit only when it is left, so the press that left it was meant for the training that follows.
  if (isNew) for (const name of moves.splice(0)) transport.move(name);

  const forgetMoves = (event) => event.composedPath().includes(root) || (transport.moves = []);
  root.release?.();
  const releaseKeys = takePageKeys(transport);
  for (const type of ["input", "pointerdown"]) document.addEventListener(type, forgetMoves, true);
  return (root.release = () => {
    releaseKeys();
    for (const type of ["input", "pointerdown"]) document.removeEventListener(type, forgetMoves, true);
  });
}
