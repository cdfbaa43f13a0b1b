"""Pictures drawn with matplotlib. Import this only to draw, since matplotlib is slow to load."""

from io import StringIO

from matplotlib import style

from audit.render.model import Chart, Picture
from audit.render.plotting.chart import plot_chart
from audit.render.plotting.frame import STYLE, visible_area
from audit.render.plotting.heat_map import plot_heat_map

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def draw_svg(picture: Picture) -> str:
    """The picture as SVG, whatever the user's own matplotlib settings. It is not thread-safe."""
    with style.context(["default", STYLE]), StringIO() as file:
        figure = plot_chart(picture) if isinstance(picture, Chart) else plot_heat_map(picture)
        figure.savefig(file, format="svg", bbox_inches=visible_area(figure), metadata=_NO_METADATA)
        # Smoothing would pale a heat map's narrow cells, and matplotlib cannot turn it off in SVG.
        return file.getvalue().replace('<g id="crisp', '<g shape-rendering="crispEdges" id="crisp')
