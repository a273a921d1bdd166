from syllabot.settings.base import Section


class EmbeddedSettings(Section):
    """Settings of the models that run on this machine."""
