"""Settings come from the environment or `.env`. Each module here holds those of one subject."""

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
    try:
        return Settings(_env_file=".env")
    except UnicodeDecodeError:
        raise BadInput("The file .env is not UTF-8 text. Save it as UTF-8 and start again.") from None
    except ValidationError as error:
        # Pydantic's own message would repeat the value, which may be a key.
        faults = (f"{_variable(str(fault['loc'][0]))}: {fault['msg']}" for fault in error.errors())
        raise BadInput("A setting is wrong. " + "; ".join(faults)) from None


def _variable(field: str) -> str:
    return field if field.isupper() else f"SYLLABOT_{field.upper()}"
