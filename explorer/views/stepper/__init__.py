"""The stepper, for the app and for notebooks. Every step is drawn here; `web/stepper.js` only shows and hides."""

from explorer.views.stepper.assembly import SHEETS, Stepper, stepper, trace_html, word_html

__all__ = ["SHEETS", "Stepper", "stepper", "trace_html", "word_html"]
