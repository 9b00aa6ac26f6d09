"""Making and rendering figures, without pyplot's global state."""

import io

from chordwise._support import extra, printable

with extra("plot"):
    from matplotlib import colormaps as colormaps
    from matplotlib import rc_context
    from matplotlib.axes import Axes as Axes
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.collections import LineCollection as LineCollection
    from matplotlib.figure import Figure as _Figure

# As a decorator, it keeps the labels drawn inside from being read as TeX.
plain_text = rc_context({"text.parse_math": False, "text.usetex": False})


class Figure(_Figure):
    """A matplotlib figure that shows in a notebook even if pyplot was never imported.

    Examples:
        >>> import io
        >>> figure = cw.triangulate([("a", "b"), ("b", "c")]).plot()
        >>> figure.savefig(io.BytesIO(), format="svg")  # Or a file's name.
    """

    # A result's `plot` makes figures without importing the module that publishes this class.
    __module__ = "chordwise.plot"

    def _repr_png_(self) -> bytes:
        return render(self, "png")


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def short(label: object, most: int = 30) -> str:
    text = printable(label)
    return text if len(text) <= most else f"{text[: most - 3]}..."


def render(figure: Figure, format: str) -> bytes:
    """The content of a file in one of `picture_formats`."""
    content = io.BytesIO()
    figure.savefig(content, format=format)
    return content.getvalue()


def picture_formats() -> list[str]:
    # pgf would hand the labels to a TeX program.
    return sorted(FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"})
