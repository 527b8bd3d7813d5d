"""Writes the synthetic drawings beside it. Needs ezdxf."""

from itertools import pairwise
from pathlib import Path

import ezdxf
from ezdxf import units

HERE = Path(__file__).parent


def on(layer):
    return {"layer": layer}


def sheet():
    """Closed polylines in millimetres, with all that a sheet has around them."""
    drawing = ezdxf.new("R2010", units=units.MM)
    space = drawing.modelspace()

    def outline(layer, points, **more):
        scaled = [(1000 * x, 1000 * y, *bulge) for x, y, *bulge in points]
        return space.add_lwpolyline(scaled, "xyb", close=True, dxfattribs=on(layer) | more)

    shell = outline("Shell", [(0, 0), (100, 0), (60, 20), (50, 20)])
    outline("Núcleo", [(47, 0), (50, -4), (60, -4), (63, 0), (58, 20), (52, 20)])
    outline("Foundation", [(30, -10), (-130, -10), (-130, 0), (30, 0)], extrusion=(0, 0, -1))
    outline("Lens", [(0, -6, 1), (4, -6, 1)])
    outline("Frame", [(-50, -30), (150, -30), (150, 50), (-50, 50)])
    drawing.layers.add("Old").off()
    outline("Old", [(0, 0), (80, 0), (40, 15)])
    space.add_line((55_000, -15_000), (55_000, 25_000), on("CL"))
    space.add_text("Crest", dxfattribs={"insert": (50_000, 22_000)})
    space.add_linear_dim((0, -15_000), (0, 0), (100_000, 0)).render()
    space.add_hatch(dxfattribs=on("Shell")).paths.add_polyline_path(shell.get_points("xy"))
    drawing.paperspace().add_circle((0, 0), 100)
    drawing.saveas(HERE / "sheet.dxf")


def lines():
    """Loose lines and arcs in a mirrored block, each shared side once, in the old binary format."""
    drawing = ezdxf.new("R12")
    block = drawing.blocks.new("Section", base_point=(5, 5))
    paths = {
        "0": [(-30, 0), (-30, -10), (130, -10), (130, 0), (-30, 0)],
        "Shell": [(0, 0), (50, 20), (60, 20), (100, 0)],
        "Core": [(47, 0), (52, 20), (58, 20), (63, 0.001)],
        "Chimney": [(59, 20), (65, 0)],
    }
    for layer, points in paths.items():
        for start, end in pairwise(points):
            block.add_line(start, end, on(layer))
    block.add_arc((110, 0), 5, 0, 180, dxfattribs=on("Berm"))
    space = drawing.modelspace()
    space.add_blockref("Section", (95, 305), on("Foundation") | {"xscale": -1})
    drawing.saveas(HERE / "lines.dxf", fmt="bin")


sheet()
lines()
