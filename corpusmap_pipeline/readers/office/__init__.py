"""Laid-out documents: Word, PowerPoint, PDF, HTML and scans."""

from corpusmap_pipeline.readers.format import Format

FORMATS = (
    Format("office.pdf", "a PDF", "pdf"),
    Format("office.docx", "a Word document", "docx docm dotx"),
    Format("office.pptx", "a presentation", "pptx pptm"),
    Format("office.legacy", "a word processor's document", "doc odt rtf"),
    Format("office.html", "HTML", "html htm xhtml"),
    Format("office.image", "an image", "png jpg jpeg tif tiff bmp webp"),
)
