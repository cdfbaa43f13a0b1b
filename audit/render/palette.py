"""The colours of pictures and PDF pages. `page.css` holds the same ones as variables."""

from audit.render.model import Tone

INK, MUTED, RULE, HAIRLINE, PAPER = "#1b2430", "#5a6472", "#aab2bd", "#e0e4e9", "#ffffff"
ACCENT = "#17365d"

TONE_COLOURS: dict[Tone, str] = {
    "strong": INK,
    "faint": MUTED,
    "good": "#17692f",
    "bad": "#b3261e",
    "doubt": "#855a00",
    "blue": "#1558a8",
    "violet": "#6b3fb5",
}
