"""The picture of a grid and a route. Only a call of `plot` imports this, and Matplotlib.

scene   what the picture shows, in the caller's units
words   numbers and labels as text
map     the grid as a heat map, with its doors and the route
curve   the health along the route
"""

from matplotlib.axes import Axes

from .._input import Options
from .._input.buffers import Foreign
from .curve import draw_curve
from .map import draw_map
from .scene import open_scene


def plot(grid: object, route: object, ax: object, options: Options) -> Axes:
    """Draw the map on `ax`, or else the whole picture in a new figure."""
    if ax is not None and not isinstance(ax, Axes):
        raise TypeError(f"ax must be one Axes of Matplotlib, not {type(ax).__name__}")
    scene = open_scene(grid, route, options)
    if ax is not None:
        key = draw_map(ax, scene)
        ax.set_title(scene.title, fontsize="medium", pad=24 if key else None)
        if key:  # It goes above the map, since long labels may fill the room below.
            style: Foreign = {"frameon": False, "fontsize": "small", "columnspacing": 1}
            ax.legend(
                handles=key, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, **style
            )
        return ax

    from matplotlib import pyplot  # A notebook shows the figures that pyplot knows.

    width = 11 if scene.course else 6
    figure = pyplot.figure(figsize=(width, 4.6), dpi=100, layout="constrained")
    if scene.course:
        map_axes, curve_axes = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
        draw_curve(curve_axes, scene, scene.course)
    else:
        map_axes = figure.subplots()
    if key := draw_map(map_axes, scene):
        figure.legend(handles=key, loc="outside lower left", ncols=3, frameon=False)
    figure.suptitle(scene.title)
    assert isinstance(map_axes, Axes)
    return map_axes
