"""The colours of the product. Token colours alternate cool and warm, which colour-blind readers can tell apart."""

LIGHT_TOKENS = ("#a8d4f7", "#fbe88f", "#d0b9f0", "#ccf2d6", "#f9b885")
DARK_TOKENS = ("#17507f", "#6b5a10", "#4b3282", "#26654f", "#7c3410")
LIGHT_INK, DARK_INK = "#14181f", "#f5f7fa"

# For charts, on light and dark backgrounds alike.
ACCENT = "#2f7fc1"
CATEGORIES = ("#2f7fc1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6bb1", "#b5a600", "#8a8f98")
