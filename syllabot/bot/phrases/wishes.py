"""What follows /ideas: option words at either end, and a theme between them."""

import re

from syllabot.domain.ideas import Lean, ProjectEffort, Wish

_OPTIONS: dict[str, dict[str, object]] = {
    r"tech|technology|기술": {"lean": Lean.TECHNOLOGY},
    r"culture|문화": {"lean": Lean.CULTURE},
    r"(?:1|one)[ -]?day|day|하루": {"difficulty": ProjectEffort.DAY},
    r"weekend|주말": {"difficulty": ProjectEffort.WEEKEND},
    r"(?:1|one)[ -]?week|week|일주일": {"difficulty": ProjectEffort.WEEK},
    r"original|exclude-existing|독창적인?": {"exclude_existing": True},
}
# People copy flags from the command line, and phones turn two hyphens into a dash.
_FLAG = r"[-–—]*(?:(?:difficulty|lean)[ =])?"


def read_wish(text: str) -> Wish:
    """The theme and the options. A theme in quotation marks is left whole, as in `"Independence Day"`."""
    theme, chosen = " ".join(text.split()), dict[str, object]()
    for _ in _OPTIONS:
        for words, meaning in _OPTIONS.items():
            option = rf"{_FLAG}(?:{words})"
            rest, found = re.subn(
                rf"^{option}(?:,? |,?$)|,? {option}$", "", theme, count=1, flags=re.IGNORECASE
            )
            if found and meaning.keys().isdisjoint(chosen):
                theme, chosen = rest, chosen | meaning
    return Wish.model_validate({"theme": theme.strip('"“” '), **chosen})
