"""The smallest files of each format that its readers accept."""

import io
import zipfile

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in files.items():
            file.writestr(name, text)
    return content.getvalue()


def docx(body):
    return archive(
        {
            "_rels/.rels": '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/'
            f'relationships"><Relationship Id="a" Type="{_RELATION}" Target="word/document.xml"/>'
            "</Relationships>",
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body>'
            "</w:document>",
        }
    )


def epub(*bodies, others=()):
    """The parts are stored in the reverse of their reading order."""
    numbers = range(len(bodies))
    items = "".join(f'<item id="p{i}" href="part%20{i}.xhtml"/>' for i in reversed(numbers))
    spine = "".join(f'<itemref idref="p{i}"/>' for i in numbers)
    return archive(
        {
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/>'
            "</rootfiles></container>",
            "b/book.opf": '<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>Low Tide'
            f"</title></metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"b/part {i}.xhtml": f'<?xml version="1.0"?><html><head><title>Ann wrote this'
                f"</title></head><body>{bodies[i]}</body></html>"
                for i in reversed(numbers)
            },
            **dict(others),
        }
    )


def pdf(*pages):
    """Each page is a list of lines."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def table(**entries):
        return DictionaryObject({NameObject(f"/{key}"): v for key, v in entries.items()})

    writer, content = PdfWriter(), io.BytesIO()
    font = table(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        shown = "".join(f"({line}) Tj T* " for line in lines)
        stream.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {shown}ET".encode())
        page[NameObject("/Resources")] = table(Font=table(F=font))
        page.replace_contents(stream)
    writer.write(content)
    return content.getvalue()
