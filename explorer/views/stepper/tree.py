"""The merge tree: starting symbols along the top, and each merge below the two pieces that it joins."""

from itertools import accumulate

from markupsafe import Markup

from explorer.analysis.trace.merge_tree import Node
from explorer.views import palette
from explorer.views.markup import html
from explorer.views.stepper.scene import Speller, during, svg, text_width

_ROW, _BOX, _GAP, _MARGIN = 42, 24, 22, 16
_BRANCH = Markup('fill="none" stroke="#8a8f98" stroke-width="1.5"')


def tree_svg(speller: Speller, nodes: list[Node], colours: list[int]) -> Markup:
    """Colours are attributes, so that a saved file needs no style sheet. Branches still to come are faint."""
    widths = {node: text_width(speller.plain(node.symbol.piece)) + 14 for node in nodes}
    edges = list(accumulate((widths[node] + _GAP for node in nodes if not node.born), initial=0))

    def centre(node: Node) -> tuple[float, float]:
        return (edges[node.first] + edges[node.end]) / 2, node.height * _ROW + _BOX / 2 + 2

    branches, boxes = [], []
    for node in nodes:
        (x, y), width = centre(node), widths[node]
        top = y - _BOX / 2
        path = "".join(
            f"M{from_x:g} {from_y + _BOX / 2:g}V{top - 18:g}C{from_x:g} {top - 4:g} {x:g} {top - 14:g} {x:g} {top:g}"
            for from_x, from_y in map(centre, node.children)
        )
        if path:
            branches.append(html(t'<path class="future"{during(0, node.born)} d="{path}" {_BRANCH}/>'))
            branches.append(html(t'<path{during(node.born, None)} d="{path}" {_BRANCH}/>'))
        shade = colours[node.first]
        look, fill = (f"c{shade} made", palette.LIGHT_TOKENS[shade]) if node.born else (f"c{shade} leaf", "#f3f5f8")
        piece = speller.element("text", node.symbol.piece, html(t' x="{x:g}" y="{y + 5:g}"'))
        beside = html(t'x="{x + width / 2 + 3:g}" y="{y + 4:g}" font-size="10" text-anchor="start"')
        rank = html(t'<text class="note" {beside}>{node.rank}</text>') if node.rank else None
        boxes.append(
            html(
                t'<g class="node {look}{"" if node.merged else " final"}"{during(node.born, None)}>'
                t'<rect x="{x - width / 2:g}" y="{top:g}" width="{width:g}" height="{_BOX}" rx="6" fill="{fill}"/>'
                t"{piece}{rank}</g>"
            )
        )
    height = max(node.height for node in nodes) * _ROW + _BOX + 4
    return svg("merge-tree", "Merge tree, with each merge's rank", edges[-1] + _MARGIN, height, branches + boxes)
