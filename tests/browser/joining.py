"""Whether a browser draws an Arabic word's letters joined, though each is a token's cell of its own."""

ARABIC = "مرحبا"

# In a monospaced font, letters are as wide apart as joined.
MEASURE_JOINING = """(view) => {
  view.style.font = `48px ${view.querySelector(".t span")?.style.fontFamily ?? "sans-serif"}`;
  const boxes = [...view.querySelectorAll(".t")].map((t) => t.getBoundingClientRect());
  const letters = [...view.textContent.replaceAll("\\u200d", "")];
  const [joined, apart] = ["", "\\u200c"].map((between) => {
    const plain = Object.assign(document.createElement("span"), { textContent: letters.join(between) });
    view.append(document.createElement("br"), plain);
    return plain.getBoundingClientRect().width;
  });
  return { joined, apart, drawn: boxes[0].right - boxes.at(-1).left, lefts: boxes.map((box) => box.left) };
}"""


def assert_joined(measured):
    assert abs(measured["drawn"] - measured["joined"]) < 3 < measured["apart"] - measured["joined"], measured
    assert measured["lefts"] == sorted(measured["lefts"], reverse=True)
