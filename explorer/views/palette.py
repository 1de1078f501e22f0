"""The colours of the product. Token colours alternate cool and warm, which colour-blind readers can tell apart."""

LIGHT_TOKENS = ("#a8d4f7", "#fbe88f", "#d0b9f0", "#ccf2d6", "#f9b885")
DARK_TOKENS = ("#17507f", "#6b5a10", "#4b3282", "#26654f", "#7c3410")
LIGHT_INK, DARK_INK = "#14181f", "#f5f7fa"

# The style sheets' variables, each in the light theme and the dark.
THEMED = {
    **{f"c{index}": pair for index, pair in enumerate(zip(LIGHT_TOKENS, DARK_TOKENS, strict=True))},
    "ink": (LIGHT_INK, DARK_INK),
    "quiet": ("#565f6e", "#a9b2c1"),
    "line": ("#cfd5de", "#3d4554"),
    "paper": ("#ffffff", "#11151c"),
    "raised": ("#f3f5f8", "#1c222c"),
    "accent": ("#1767a8", "#7dbcf2"),
    "on-accent": ("#ffffff", "#0b0e13"),
    "accent-paper": ("#e6f1fb", "#14304a"),
    "bad": ("#b3121f", "#ff9c9c"),
    "bad-paper": ("#fdecec", "#43191d"),
    "warning": ("#7d5200", "#f5d37a"),
    "warning-paper": ("#fdf3d7", "#3b3012"),
    "good": ("#0b6b45", "#7fdcb0"),
    "good-paper": ("#dff5e8", "#123a29"),
    "token-edge": ("#14181f99", "#f5f7fa99"),
    "piece-edge": ("#14181f30", "#f5f7fa40"),
    "hatching": ("#d9dde3", "#454c59"),
    "disputed": ("#b0185e", "#ff8fc0"),
    "template-even": ("#e9ecf1", "#252c38"),
    "template-odd": ("#d9dee6", "#333c4b"),
    "overlap-heat": ("#8cc3f0", "#1c5687"),
    "premium-heat": ("#f7a967", "#7c3410"),
}

# For charts, on light and dark backgrounds alike.
ACCENT, FAINT = "#2f7fc1", "#8a8f9855"
CATEGORIES = ("#2f7fc1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6bb1", "#b5a600", "#8a8f98")
