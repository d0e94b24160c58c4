"""Writes Word, PDF and scanned files with more in them than `samples` gives."""

import io
from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont
from readers.samples import zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def word(body: str, others: Mapping[str, str] | None = None, **parts: str) -> bytes:
    """Each keyword is a kind of part, such as `header`, and what its root element holds."""
    members = {f"word/{kind}.xml": f"<w:{kind} {W}>{xml}</w:{kind}>" for kind, xml in parts.items()}
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{kind}.xml"/>'
        for kind in parts
    )
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    members["word/_rels/document.xml.rels"] = (
        f'<Relationships xmlns="{package}">{links}</Relationships>'
    )
    members["word/document.xml"] = f"<w:document {W}><w:body>{body}</w:body></w:document>"
    return zipped({**members, **(others or {})})


def run(text: str, look: str = "") -> str:
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def drawn(
    stream: str, *, page: str = "", catalog: str = "", more: str = "", info: str = ""
) -> bytes:
    """A PDF of one page. Font F is Helvetica, and `more` holds objects from number 5 on."""
    font = "/Type/Font/Subtype/Type1/BaseFont/Helvetica"
    mapped = "/ToUnicode 9 0 R" if "9 0 obj" in more else ""
    return (
        f"%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R{catalog}>>\nendobj\n"
        "2 0 obj\n<</Type/Pages/Count 1/Kids[3 0 R]>>\nendobj\n"
        "3 0 obj\n<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        f"/Resources<</Font<</F<<{font}{mapped}>>>>>>{page}>>\nendobj\n"
        f"4 0 obj\n<</Length {len(stream)}>>\nstream\n{stream}\nendstream\nendobj\n{more}\n"
        f"8 0 obj\n<<{info}>>\nendobj\ntrailer\n<</Root 1 0 R/Info 8 0 R>>\n%%EOF"
    ).encode()


def scan(*pages: str, kind: str = "PDF", degrees: int = 0) -> bytes:
    images = []
    for text in pages:
        image = Image.new("L", (900, 200), "white")
        ImageDraw.Draw(image).text((30, 40), text, font=ImageFont.load_default(36), spacing=14)
        images.append(image.rotate(degrees, expand=True))
    buffer = io.BytesIO()
    images[0].save(buffer, kind, save_all=len(images) > 1, append_images=images[1:], dpi=(300, 300))
    return buffer.getvalue()
