from syllabot.bot.incoming import Upload
from tests.fakes.web import stories


def notes_on(subject, parts=6):
    return "\n\n".join(story.text for story in stories(subject, parts)).encode()


async def send_file(person, name, data):
    async def read():
        return data

    await person.send(upload=Upload(name, len(data), read))
    return person.last
