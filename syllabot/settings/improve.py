from syllabot.settings.base import CommaList, Section


class ImproveSettings(Section):
    judges: CommaList[str] = ()
