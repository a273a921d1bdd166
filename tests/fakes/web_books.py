"""Online books on a `FakeWeb`, with the markup by which Sphinx, mdBook and MkDocs show their contents, and
repositories as GitHub serves them."""

import json
import zipfile
from html import escape
from io import BytesIO
from urllib.parse import quote

from tests.fakes.web_prose import stories


def chapter(name, parts=2):
    """Markdown whose heading is `name`."""
    return "\n\n".join([f"# {name.title()}", *(story.text for story in stories(name, parts))])


def page(name, head="", menu="", below="", site="Sea 2.1 documentation"):
    text = "".join(f"<p>{escape(part)}</p>" for part in chapter(name).split("\n\n")[1:])
    return (
        f"<!doctype html><html><head><title>{name.title()} — {site}</title>{head}</head><body><nav>{menu}</nav>"
        f"<main role='main'><h1>{name.title()}</h1>{text}{below}</main></body></html>"
    )


def toctree(*links):
    items = "".join(f"<li class='toctree-l1'><a href='{to}'>{title}</a></li>" for to, title in links)
    return f"<div class='toctree-wrapper compound'><ul>{items}</ul></div>"


def sphinx_page(web, path, name, below="", following=""):
    up = "../" * (path.count("/") - 1)
    head = f"<script src='{up}_static/documentation_options.js'></script>"
    head += f"<link rel='next' href='{following}'>" if following else ""
    if path.endswith("/index.html"):
        web.publish(path.removesuffix("index.html"), page(name, head, below=below))
    return web.publish(path, page(name, head, below=below))


def sphinx_site(web, names, folder="/tutorial/"):
    """A tutorial inside a larger site, whose last page leads on into the reference. Returns its pages' links."""
    pages = [f"{name}.html" for name in names]
    listed = toctree(*zip(pages, map(str.title, names), strict=True))
    sphinx_page(web, f"{folder}index.html", "sea tutorial", listed, pages[0])
    sphinx_page(web, "/reference/index.html", "reference")
    following = [*pages[1:], "../reference/index.html"]
    return [
        sphinx_page(web, folder + path, name, following=after)
        for path, name, after in zip(pages, names, following, strict=True)
    ]


def repository(web, name, files, ref="HEAD"):
    """Returns the link that a person would send."""
    files = {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
    tree = [
        {"path": path, "mode": "100644", "type": "blob", "size": len(data)} for path, data in files.items()
    ]
    web.publish(
        f"/repos/{name}/git/trees/{quote(ref, safe='')}", json.dumps({"tree": tree}), "application/json"
    )
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(f"{name.replace('/', '-')}-1a2b3c4/{path}", data)
            web.publish(f"/raw/{name}/{quote(ref)}/{quote(path)}", data, "text/plain")
    web.publish("/codeload", packed.getvalue(), "application/zip")
    web.publish(f"/repos/{name}/zipball/{quote(ref)}", "", status=302, headers={"Location": "/codeload"})
    return f"https://github.com/{name}" + ("" if ref == "HEAD" else f"/tree/{quote(ref)}")
