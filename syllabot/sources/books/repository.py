"""A GitHub repository of chapters, through GitHub's API and its raw addresses. No token is sent, since the
operator's would open private repositories to every learner."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from syllabot.domain.limits import DOCUMENT_PICTURES, FILE_BYTES
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Omission, ParsedSource
from syllabot.settings.sources import SourceSettings
from syllabot.sources.books.downloads import Downloads, Outage
from syllabot.sources.readers.archives import Archive, is_litter, resolve
from syllabot.sources.readers.contents import Contents, repository_contents
from syllabot.sources.readers.formats import read_tree
from syllabot.sources.readers.includes import with_includes
from syllabot.sources.sandbox import Progress, Sandbox

_Report = Callable[[int, int], None]

_LINK = re.compile(
    r"(?i)https?://(?:www\.)?github\.com/(?P<name>[\w-]+/(?!\.+(?:/|$))[\w.-]+?)(?:\.git)?"
    r"(?:/(?P<kind>tree|blob)/(?:refs/(?:heads|tags)/)?(?P<place>[^/?#][^?#]*?))?/?(?:[?#].*)?",
    re.ASCII,
)
_PICTURE = re.compile(rb"""(?:\]\(|\bsrc=["']|:: +)([^\s()"']{1,300}\.(?:png|jpe?g|gif|svg|webp))""")
_MOST_REF_PARTS = 5  # each guess at a branch costs one of the 60 requests that GitHub allows in an hour
_SYMBOLIC_LINK = "120000"
_CONTENTS_FILES_AT_ONCE = 3
_MOST_FILES = 3000  # fetched one by one
_FILES_WORTH_A_ZIP = 20
_ZIPPED_BYTES = 2 * FILE_BYTES  # of files whose zip may be within the limit


class Repository(NamedTuple):
    name: str  # with its owner
    ref: str
    folder: str  # that the link leads to

    @property
    def files_url(self) -> str:
        return f"https://github.com/{self.name}/blob/{quote(self.ref)}"

    @property
    def home_url(self) -> str:
        return f"https://github.com/{self.name}/tree/{quote(self.ref)}/{quote(self.folder)}".rstrip("/")

    def readings(self) -> Iterator["Repository"]:
        """What the link may mean, since it does not show where a branch like `release/2.0` ends and a folder begins."""
        folders = self.folder.split("/") if self.folder else []
        for taken in range(min(len(folders) + 1, 1 if self.ref == "HEAD" else _MOST_REF_PARTS)):
            yield Repository(self.name, "/".join([self.ref, *folders[:taken]]), "/".join(folders[taken:]))


def repository_at(url: str) -> Repository | None:
    """What a link names, supposing that its branch has no slash."""
    if not (link := _LINK.fullmatch(url)):
        return None
    ref, *path = unquote(link["place"] or "HEAD").split("/")
    if not ref or {".", ".."} & {ref, *path}:  # they would lead to another part of the API
        return None
    return Repository(link["name"], ref, "/".join(path[:-1] if link["kind"] == "blob" else path))


class _Files(Mapping[str, bytes]):
    """A repository of which only some files have been fetched. The others read as empty, and are noted."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.fetched: dict[str, bytes] = {}
        self.wanted: dict[str, None] = {}

    def __getitem__(self, path: str) -> bytes:
        if path in self.sizes and path not in self.fetched:
            self.wanted[path] = None
            return b"\n"
        return self.fetched[path]

    def __contains__(self, path: object) -> bool:
        return path in self.sizes

    def __iter__(self) -> Iterator[str]:
        return iter(self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)


class _Needs(NamedTuple):
    is_book: bool
    paths: list[str]


class RepositoryReader:
    """Reads one repository. Every method raises `Unusable`."""

    def __init__(
        self, repository: Repository, downloads: Downloads, sandbox: Sandbox, settings: SourceSettings
    ) -> None:
        self._repository, self._downloads, self._sandbox = repository, downloads, sandbox
        self._api = f"{settings.github_url}/repos/{repository.name}"
        self._raw = f"{settings.github_raw_url}/{repository.name}"

    async def is_book(self) -> bool:
        files = await self._listing()
        while not (needs := await self._needs(files, 0)).is_book and needs.paths:
            if len(files.fetched) > 3 * _CONTENTS_FILES_AT_ONCE:
                break
            for path in needs.paths:
                await self._fetch(files, path)
        return needs.is_book

    async def read(self, most_pages: int, progress: Progress) -> ParsedSource:
        files = await self._listing()
        may_zip = sum(files.sizes.values()) <= _ZIPPED_BYTES
        done = 0
        while paths := (await self._needs(files, most_pages)).paths:
            total = done + len(paths)
            await progress(done, total)
            if may_zip and len(paths) > _FILES_WORTH_A_ZIP:
                may_zip = False
                if book := await self._read_zip(most_pages):
                    return book
            if total > _MOST_FILES:
                raise Unusable(Fault.BOOK_TOO_LARGE)
            for path in paths:
                await self._fetch(files, path)
                await progress(done := done + 1, total)
        return await self._sandbox.run(partial(_read, files, self._repository, most_pages))

    async def _listing(self) -> _Files:
        """The repository's files. This also settles which reading of the link is the right one."""
        for reading in self._repository.readings():
            url = f"{self._api}/git/trees/{quote(reading.ref, safe='')}?recursive=1"
            try:
                listing = await self._downloads.get(url, built_in=True)
            except Unusable as error:
                if error.fault is not Fault.NOT_FOUND:
                    raise
            else:
                self._repository = reading
                return await self._sandbox.run(partial(_listed, listing.body))
        raise Unusable(Fault.NOT_FOUND)

    async def _needs(self, files: _Files, most_pages: int) -> _Needs:
        return await self._sandbox.run(partial(_needs, files, self._repository.folder, most_pages))

    async def _fetch(self, files: _Files, path: str) -> None:
        url = f"{self._raw}/{quote(self._repository.ref)}/{quote(path)}"
        try:
            files.fetched[path] = (await self._downloads.get(url, built_in=True)).body
        except Unusable as error:
            if error.fault.is_transient or isinstance(error, Outage):
                raise
            del files.sizes[path]  # so that it is reported as missing

    async def _read_zip(self, most_pages: int) -> ParsedSource | None:
        """One download in place of hundreds. None if it cannot be had, or is past the limits on a zip."""
        with suppress(Unusable):
            url = f"{self._api}/zipball/{quote(self._repository.ref)}"
            download = await self._downloads.get(url, built_in=True)
            return await self._sandbox.run(partial(_read_zip, download.body, self._repository, most_pages))
        return None


# What follows runs in the parsing process.


def _listed(reply: bytes, _progress: _Report) -> _Files:
    listing = json.loads(reply)
    if listing.get("truncated"):
        raise Unusable(Fault.BOOK_TOO_LARGE)
    files = (item for item in listing["tree"] if item["type"] == "blob" and item["mode"] != _SYMBOLIC_LINK)
    return _Files({item["path"]: item["size"] for item in files if not is_litter(item["path"])})


def _needs(files: _Files, folder: str, most_pages: int, _progress: _Report) -> _Needs:
    """The files to fetch next: those that hold the contents, then the chapters, then what they include."""
    book = repository_contents(files, folder)
    listed = {chapter.path for chapter in book.chapters} if book else set()
    if (settings := [path for path in files.wanted if path not in listed]) or not book:
        return _Needs(book is not None, settings[:_CONTENTS_FILES_AT_ONCE])
    files.wanted.clear()
    pictures: dict[str | None, None] = {}
    for path in (
        chapter.path for chapter in _first_pages(book, most_pages).chapters if chapter.path in files
    ):
        with suppress(Unusable):  # reading the chapter will name the fault
            references = _PICTURE.findall(with_includes(files, path)[0])
            pictures |= dict.fromkeys(resolve(path, name.decode(errors="replace")) for name in references)
    shown = [path for path in pictures if path and path in files][: min(most_pages, DOCUMENT_PICTURES)]
    return _Needs(True, [*files.wanted, *(path for path in shown if path not in files.fetched)])


def _first_pages(book: Contents, count: int) -> Contents:
    pages = [position for position, chapter in enumerate(book.chapters) if chapter.path]
    return book._replace(chapters=book.chapters[: pages[count]]) if len(pages) > count else book


def _read_zip(data: bytes, repository: Repository, most_pages: int, progress: _Report) -> ParsedSource:
    archive = Archive(data)
    # GitHub puts everything into one folder, which is named for the commit.
    return _read(
        {path.partition("/")[2]: archive[path] for path in archive}, repository, most_pages, progress
    )


def _read(
    files: Mapping[str, bytes], repository: Repository, most_pages: int, progress: _Report
) -> ParsedSource:
    if not (book := repository_contents(files, repository.folder)):
        raise Unusable(Fault.NOT_A_BOOK)
    taken = _first_pages(book, most_pages)
    parsed = read_tree(files, repository.files_url, repository.name, progress, book=taken)
    left_out = [
        Omission(fault=Fault.BOOK_TOO_LARGE, file=c.title or c.path)
        for c in book.chapters[len(taken.chapters) :]
    ]
    entries = tuple(entry.model_copy(update={"url": repository.home_url}) for entry in parsed.entries)
    return parsed.model_copy(update={"entries": entries, "missing": (*parsed.missing, *left_out[:1])})
