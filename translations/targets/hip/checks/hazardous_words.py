"""The words that `findings/` lists under `names`."""

from translations.targets.hip.features import why_hardware_textures
from translations.targets.hip.ownership import role_at
from translations.targets.hip.passage import Passage
from translations.targets.hip.registry import hazardous_words


def check(passage: Passage) -> None:
    source, codes = passage.source, hazardous_words()
    tokens = source.find(codes.keys())
    # A parameter or constant of the project's own may be spelled alike.
    own = {token.text for token in tokens if role_at(source, token) and not token.text.startswith("__")}
    for token in tokens:
        is_field = source.before(token).text in (".", "->")
        if not is_field and token.text not in own and not source.qualifier(token):
            code = codes[token.text]
            detail = why_hardware_textures(passage.surroundings.features) if code == "texture-fetch" else ""
            passage.report(code, token, detail)
