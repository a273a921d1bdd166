"""Settings come from the environment or `.env`. Each module here holds those of one subject."""

import io
import json
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import parse_stream
from pydantic import ValidationError

from syllabot.domain.errors import BadInput
from syllabot.settings.answers import AnswerSettings
from syllabot.settings.chat import ChatSettings
from syllabot.settings.ideas import IdeaSettings
from syllabot.settings.improve import ImproveSettings
from syllabot.settings.models import ModelSettings
from syllabot.settings.operation import OperationSettings
from syllabot.settings.sources import SourceSettings
from syllabot.settings.tutor import TutorSettings

_PREFIX = "SYLLABOT_"


class Settings(
    TutorSettings,
    ModelSettings,
    SourceSettings,
    ChatSettings,
    AnswerSettings,
    IdeaSettings,
    ImproveSettings,
    OperationSettings,
):
    pass


def load_settings() -> Settings:
    file = Path(".env")
    try:
        encoding = encoding_of(file)
        if file.is_file():
            _check_lines(file.read_text(encoding))
        return Settings(_env_file=file, _env_file_encoding=encoding)
    except UnicodeDecodeError:
        raise BadInput("The file .env is not UTF-8 text. Save it as UTF-8 and start again.") from None
    except OSError as error:
        raise BadInput(f"The file .env cannot be read ({error.strerror}).") from None
    except ValidationError as error:
        # Pydantic's own message would repeat the value, which may be a key.
        faults = (f"{_variable(str(fault['loc'][0]))}: {fault['msg']}" for fault in error.errors())
        raise BadInput("A setting is wrong. " + "; ".join(faults)) from None


def encoding_of(file: Path) -> str:
    """PowerShell writes UTF-16, and Notepad may add a byte order mark."""
    return json.detect_encoding(file.read_bytes()) if file.is_file() else "utf-8"


def _check_lines(text: str) -> None:
    """A line that was passed over would leave a default in place of, say, the operator's spending cap."""
    known = [_variable(str(field.validation_alias or name)) for name, field in Settings.model_fields.items()]
    for line in parse_stream(io.StringIO(text)):
        written = line.original.string
        number = line.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        # The line itself is not repeated, since it may hold a key.
        if line.error or (line.key and line.value is None):
            raise BadInput(f"Line {number} of .env is not NAME=value. Mend it, or start it with #.")
        name = (line.key or "").upper()
        if name.startswith(_PREFIX) and name not in known:
            names = [variable.removeprefix(_PREFIX) for variable in known]
            for meant in get_close_matches(name.removeprefix(_PREFIX), names, n=1, cutoff=0.8):
                hint = f"Did you mean {known[names.index(meant)]}?"
                raise BadInput(f"Line {number} of .env sets {name}, which is no setting. {hint}")


def _variable(field: str) -> str:
    return field if field.isupper() else _PREFIX + field.upper()
