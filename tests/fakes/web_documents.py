"""PDF and OPML files written from scratch, for tests and benchmarks."""

import textwrap
import zlib
from html import escape


def pdf(pages, *, title="", bookmarks=(), footer="", locked=False):
    """`pages` are texts, and `bookmarks` pairs of a title and a page index."""
    first_page, first_mark = 6, 6 + 2 * len(pages)
    kids = " ".join(f"{first_page + 2 * number} 0 R" for number in range(len(pages)))
    marks = f"/First {first_mark} 0 R /Last {first_mark + len(bookmarks) - 1} 0 R" if bookmarks else ""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R /Outlines 5 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Title ({title}) >>",
        f"<< /Type /Outlines {marks} >>",
    ]
    for number, text in enumerate(pages):
        lines = [
            line for part in text.split("\n\n") for line in textwrap.wrap(part, 90, break_on_hyphens=False)
        ]
        lines += [footer.format(number + 1)] if footer else []
        shown = "BT /F 10 Tf 12 TL 50 780 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        stream = zlib.compress(shown.encode("latin-1")).decode("latin-1")
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {first_page + 2 * number + 1} 0 R >>",
            f"<< /Length {len(stream)} /Filter /FlateDecode >>\nstream\n{stream}\nendstream",
        ]
    for number, (label, page) in enumerate(bookmarks):
        following = f"/Next {first_mark + number + 1} 0 R" if number + 1 < len(bookmarks) else ""
        objects.append(
            f"<< /Title ({label}) /Parent 5 0 R /Dest [{first_page + 2 * page} 0 R /Fit] {following} >>"
        )
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >> /ID [(a) (a)]"
    pieces, offsets, size = ["%PDF-1.4\n"], [], 9
    for number, body in enumerate(objects, 1):
        offsets.append(f"{size:010} 00000 n \n")
        pieces.append(f"{number} 0 obj\n{body}\nendobj\n")
        size += len(pieces[-1])
    pieces.append(
        f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}trailer\n"
        f"<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock if locked else ''} >>\n"
        f"startxref\n{size}\n%%EOF\n"
    )
    return "".join(pieces).encode("latin-1")


def opml(feeds):
    """`feeds` are pairs of a title and an address."""
    outlines = "".join(
        f'<outline type="rss" text="{escape(title)}" xmlUrl="{escape(url)}"/>\n' for title, url in feeds
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0"><head><title>Mine</title></head>\n'
        f'<body><outline text="Folder">\n{outlines}</outline></body></opml>\n'
    )
