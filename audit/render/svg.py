"""A picture as SVG. It has no styles, scripts or IDs, so any number can stand in any page."""

from audit.render.drawing.chart import chart_svg
from audit.render.drawing.heat_map import heat_map_svg
from audit.render.model import Chart, Picture


def picture_svg(picture: Picture) -> str:
    """Its text is escaped. The title is drawn, so the picture needs no caption."""
    return chart_svg(picture) if isinstance(picture, Chart) else heat_map_svg(picture)
