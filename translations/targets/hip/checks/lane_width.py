"""What still goes by the hardware's wave: in a person's edit, or where a rule could not reach."""

from translations.targets.hip.cub_names import WIDTH_POSITION, members, template_arguments
from translations.targets.hip.lane_names import builtin_warp_sizes, warp_intrinsics, warp_size_askers, warp_size_fields
from translations.targets.hip.names import pairs
from translations.targets.hip.passage import Passage

_BALLOTS = frozenset({"__ballot", "__ballot_sync", "__activemask", "__match_any_sync", "__match_all_sync"})


def check(passage: Passage) -> None:
    source, surroundings = passage.source, passage.surroundings
    for token in warp_intrinsics(source):
        if not token.text.startswith("__shfl"):
            other = "syncwarp" if token.text == "__syncwarp" else "warp-vote"
            passage.report("ballot-width" if token.text in _BALLOTS else other, token)
        elif token.text.endswith("_sync"):
            passage.report("warp-mask", token)
        elif len(source.arguments(token) or ()) < 3:
            passage.report("warp-shuffle", token)

    # Apart from its file, a text's own names cannot be told by scope.
    if surroundings.path or "warpSize" not in surroundings.defined:
        for token in builtin_warp_sizes(source, surroundings.inherited):
            passage.report("warp-size", token)
    for _, field in warp_size_fields(source, surroundings.lane_facts):
        passage.report("warp-size", field)
    for call in warp_size_askers(source):
        if call.text == "hipDeviceGetAttribute":
            passage.report("warp-size", call._replace(text="hipDeviceAttributeWarpSize"))
    if "hipcub" in source.words:
        _check_cub(passage)


def _check_cub(passage: Passage) -> None:
    source = passage.source
    for token in members(source, "hipcub", WIDTH_POSITION.keys()):
        arguments, position = template_arguments(source, token), WIDTH_POSITION[token.text]
        width = arguments[position].text if len(arguments) > position else ""
        if arguments and not width:
            passage.report("cub-warp-width", token)
        elif width.isdecimal() and int(width).bit_count() > 1:
            passage.report("cub-odd-width", token, width)
    for token in members(source, "hipcub", pairs("cub_lanes.tsv").keys() | {"BlockRadixRankMatch"}):
        passage.report("cub-warp-width", token)
    if "striped_exchange" not in source.words and "BlockExchange" in source.words:
        for token in source.find({"WarpStripedToBlocked", "BlockedToWarpStriped"}):
            passage.report("cub-warp-width", token)
