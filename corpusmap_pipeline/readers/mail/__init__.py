"""Mail: single messages, mailboxes and Outlook files."""

from corpusmap_pipeline.readers.format import Format

MBOX = Format("mail.mbox", "a mailbox", "mbox mbx", streamed=True)
FORMATS = (
    Format("mail.eml", "a mail", "eml"),
    MBOX,
    Format("mail.msg", "an Outlook message", "msg"),
    Format("mail.pst", "an Outlook data file", "pst ost", streamed=True),
    Format("mail.mhtml", "a saved web page", "mhtml mht"),
)
