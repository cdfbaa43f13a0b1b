"""A user's logo, drawn afresh as a small PNG, so that nothing else in its file reaches a page."""

import io
import tempfile
import warnings

from audit.render.model import Logo
from engine.errors import InputError

MAX_LOGO_BYTES = 2 * 2**20
MAX_LOGO_PIXELS = 25_000_000
_PIXELS_AN_INCH = 400
# The page is as large as the picture, once that has been fitted into 60 by 18 mm.
_TEMPLATE = b"""
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#let logo = image.with(bytes(json(bytes(sys.inputs.bytes))), format: sys.inputs.format)
#context if measure(logo(height: 18mm)).width > 60mm { logo(width: 60mm) } else {
  logo(height: 18mm)
}
"""


def read_logo(content: bytes, name: str) -> Logo:
    """Return the logo in a PNG, JPEG or SVG file, or raise InputError. `name` is the file's."""
    import typst

    if len(content) > MAX_LOGO_BYTES:
        raise InputError(f"{name}: A logo may be at most {MAX_LOGO_BYTES // 2**20} MB.")
    inputs = {"bytes": str(list(content)), "format": _format_of(content, name)}
    # An SVG may link to other files. In an empty folder, it finds none.
    with tempfile.TemporaryDirectory() as empty:
        try:
            png: bytes = typst.compile(  # type: ignore[call-overload]
                _TEMPLATE,
                root=empty,
                format="png",
                ppi=_PIXELS_AN_INCH,
                ignore_system_fonts=True,
                sys_inputs=inputs,
            )
        except typst.TypstError as error:
            cause = error.message.replace(empty, "")
            raise InputError(f"{name}: The logo cannot be drawn: {cause}.") from None
    return Logo(png)


def _format_of(content: bytes, name: str) -> str:
    """The format's name in typst. A picture's size is checked before its pixels are unpacked."""
    from PIL import Image

    too_large = InputError(f"{name}: A logo may have at most {MAX_LOGO_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG"])
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        if b"<svg" in content:
            return "svg"
        raise InputError(f"{name}: A logo must be a PNG, JPEG or SVG picture.") from None
    if picture.width * picture.height > MAX_LOGO_PIXELS:
        raise too_large
    return "png" if picture.format == "PNG" else "jpg"
