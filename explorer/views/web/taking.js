// Handing something to the user: on the clipboard, or as a file.

// The clipboard API is missing on plain HTTP, as in a classroom, and is refused in another site's iframe.
export async function copy(text) {
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, true);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply, true);
  try {
    if (!copied) await navigator.clipboard.writeText(text);
  } catch {
    throw Error("The browser did not allow copying. Try once more.");
  }
}

export function saveFile(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
