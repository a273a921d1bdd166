"""Reading what a model wrote: without its reasoning, and as JSON of the shape that was asked for."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

Shape = TypeVar("Shape", bound=BaseModel)

_TAGS = ("think", "thinking", "thought", "reasoning")
_OPENINGS = (*(f"<{tag}>" for tag in _TAGS), "[think]")
_OPENING = re.compile("|".join(map(re.escape, _OPENINGS)), re.IGNORECASE)
_CLOSING = re.compile(rf"</(?:{'|'.join(_TAGS)})>|\[/think\]", re.IGNORECASE)
_NUL = re.compile(r"\\(?:u0000|(\\))")  # PostgreSQL cannot store it; an escaped backslash is stepped over
_FORMULA = re.compile(r'(?<!\$)\$++[^$"]++\$++')
# With one backslash, "\frac" is JSON for a form feed and "rac". A line break or tab is meant unless a command is.
_TEX_COMMAND = re.compile(
    r"\\\\|\\(?=[a-mo-qsv-zA-Z]|u(?![\da-fA-F]{4})|text[a-z]*\{|right[a-z]*(?![a-z])"
    r"|(?:times|theta|tau|tanh?|top?|tilde|tfrac|triangle|rho|rangle|rfloor|rceil|r[vV]ert|rm"
    r"|nabla|neq|neg|notin|nmid)(?![a-z]))"
)
# In a displayed formula, these may as well be a new line that begins with "e" or "u".
_INLINE_COMMAND = re.compile(r"\\\\|\\(?=n(?:e|u|ot)(?![a-z]))")


class BadReply(Exception):
    """A reply that arrived but cannot be used. The message completes "Your reply ..." for the repair."""


def without_reasoning(text: str) -> str:
    """The reply proper, as far as it has come. Tags that it merely mentions are kept."""
    text = text.lstrip()
    closing = _CLOSING.search(text)
    # Some chat templates write the opening tag themselves, so that the reply has only the closing one.
    if closing and not text.startswith("{") and not _OPENING.search(text, 0, closing.start()):
        rest = text[closing.end() :]
        if text[: closing.start()][-1:] in "\n" or rest.startswith(("\n", "{")):
            text = rest.lstrip()
    while _OPENING.match(text):
        closing = _CLOSING.search(text)
        text = text[closing.end() :].lstrip() if closing else ""
    return "" if any(opening.startswith(text[:12].lower()) for opening in _OPENINGS) else text


def _with_its_commands(formula: re.Match[str]) -> str:
    """A formula in JSON, with the backslashes escaped that its writer left bare."""
    tex = _TEX_COMMAND.sub(r"\\\\", formula[0])
    return tex if tex.startswith("$$") else _INLINE_COMMAND.sub(r"\\\\", tex)


def _from_first_brace(text: str) -> str:
    text = _NUL.sub(r"\1\1", without_reasoning(text))
    text = _FORMULA.sub(_with_its_commands, text)
    return text[text.index("{") :] if "{" in text else ""


def parse(text: str, shape: type[Shape]) -> Shape:
    """The reply as `shape`, strictly, so that "false" is no boolean. Text around the object is ignored."""
    body = _from_first_brace(text)
    try:
        return shape.model_validate_json(body[: body.rfind("}") + 1], strict=True)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'reply'}: {fault['msg']}" for fault in error.errors()[:5]
        )
        raise BadReply(f"was not the JSON asked for ({'; '.join(faults)})") from None


def parse_so_far(text: str) -> dict[str, Any]:
    """The values that are finished. A number is not, until something follows it."""
    try:
        found: dict[str, Any] = from_json(_from_first_brace(text).rstrip("0123456789.-"), allow_partial=True)
    except ValueError:
        return {}
    return found
