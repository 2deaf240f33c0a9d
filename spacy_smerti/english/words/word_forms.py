"""lemminflect, imported without its claim on `token._.lemma` and `token._.inflect`, which other packages use too."""

from spacy.tokens import Token
from spacy.tokens.underscore import Underscore

_OTHERS = {name: Token.remove_extension(name) for name in ("lemma", "inflect") if Token.has_extension(name)}
try:
    import lemminflect
finally:
    for _name, _extension in _OTHERS.items():
        Underscore.token_extensions[_name] = _extension

__all__ = ["lemminflect"]
