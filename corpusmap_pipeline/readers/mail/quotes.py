"""The parts of a mail that are no new evidence: earlier messages, signatures and footers."""

import re
from collections.abc import Iterator

from corpusmap_pipeline.language.lines import finditer, search
from corpusmap_pipeline.readers.mail.patterns import patterns
from corpusmap_pipeline.readers.text.markup import Span

_SIGNATURE_CHARS = 600
_HEADER_CHARS = 1500
_ADDRESS = re.compile(r"\w(?:@| at )[\w-]+\.\w")
_HEADER_END = re.compile(r"(?<![-_])\n(?:[ \t]*\n|>)")
_MARKED_LINE = re.compile(r"^[ \t]{0,40}[>|]", re.MULTILINE)
_PYTHON_SESSION = re.compile(r"(?:[ \t]*>>> [^>\n].*\n?)+")


def spans(text: str, subject: str, start: int = 0) -> list[Span]:
    """The sorted spans of quotations, signatures and footers. Forwarded text is not among them."""
    forward = _forward(text, subject, start)
    earlier = min(_earlier_messages(text, start, forward), default=None)
    history, blocks = len(text), []
    if earlier is not None:
        header_end = _header_end(text, earlier)
        if _is_passed_on(text, start, earlier, subject):
            forward = earlier
        elif text[start:earlier].strip() and not _has_answers_within(text, header_end):
            history = earlier
        else:
            blocks.append((earlier, header_end))
    blocks += _quotations(text, start, min(history, forward))
    blocks += _added_by_machines(text, start, history)
    found: list[Span] = []
    for block_start, block_end in [*sorted(blocks), (history, len(text))]:
        first = _signature(text, start, block_start) if start < block_start else start
        if found and not text[found[-1][1] : first].strip() and first < block_end:
            first = found.pop()[0]
        start = max(start, block_end)
        if first < start:
            found.append((first, start))
    return found


def _forward(text: str, subject: str, start: int) -> int:
    """Where the text that the subject or a marker shows to be forwarded starts."""
    if patterns().forward_subject.match(subject) and not patterns().reply_subject.match(subject):
        return start
    marker = search(patterns().forwarded, text, start)
    return marker.start() if marker else len(text)


def _header_end(text: str, earlier: int) -> int:
    end = _HEADER_END.search(text, earlier, earlier + _HEADER_CHARS)
    return end.start() if end else earlier


def _has_answers_within(text: str, header_end: int) -> bool:
    """Whether the earlier message is marked with ">", so that answers may interrupt it."""
    return text[header_end : header_end + 20].lstrip().startswith(">")


def _earlier_messages(text: str, start: int, end: int) -> Iterator[int]:
    """Where an earlier message first starts under each kind of header, without ">" marks."""
    shapes = patterns()
    if marker := search(shapes.original, text, start, end):
        yield marker.start()
    for line in finditer(shapes.from_line, text, start, end):
        # An itinerary has From, To and Date too, but no subject and no address.
        block = text[line.end() : line.end() + _HEADER_CHARS].partition("\n\n")[0]
        is_mail = shapes.subject_line.search(block) or _ADDRESS.search(line["who"])
        if shapes.sent_line.search(block) or (is_mail and shapes.date_line.search(block)):
            yield line.start()
            break
    for time in shapes.notes_time.finditer(text, start, end):
        line_start = text.rfind("\n", max(0, time.start() - 300), time.start()) + 1
        block = text[time.end() : time.end() + _HEADER_CHARS]
        to = shapes.to_line.search(block, 0, 200)
        if to and shapes.subject_line.search(block, to.end()):
            lead = (
                text[line_start : time.start()].strip() if time.start() - line_start < 300 else ">"
            )
            if not lead.startswith(">") and not shapes.date_line.match(lead):
                above = text.rfind("\n", 0, max(0, line_start - 1)) + 1
                yield max(start, line_start if lead else above)
                break
    # Some programs put no marks on the message under "On ..., Name <address> wrote:".
    last = search(shapes.dated_attribution, text, start, end)
    if last and _ADDRESS.search(last[0]) and not _MARKED_LINE.search(text, last.end(), end):
        has_answer_above = len(text[start : last.start()].split()) > 2
        yield from [last.start()] if has_answer_above else []


def _is_passed_on(text: str, start: int, earlier: int, subject: str) -> bool:
    """Whether a mail that is no reply encloses one with another subject, or says nothing else."""
    shapes = patterns()
    theirs = shapes.subject_line.search(text, earlier, earlier + _HEADER_CHARS)
    if theirs is None or shapes.reply_subject.match(subject):
        return False
    own, enclosed = (
        " ".join(shapes.subject_prefixes.sub("", each, 1).lower().split())
        for each in (subject, theirs["subject"])
    )
    return own != enclosed or not text[start:earlier].strip()


def _quotations(text: str, start: int, end: int) -> Iterator[Span]:
    """Each run of ">" lines, with the "On ..., X wrote:" before it."""
    for line in finditer(patterns().dated_attribution, text, start, end):
        if _ADDRESS.search(line[0]) or re.search(r"\d:\d\d", line[0]):
            yield line.span()
    has_pipes = "\n|" in text and patterns().quotes_with_pipes.search(text, start, end)
    marked = patterns().quoted_or_piped if has_pipes else patterns().quoted
    for run in finditer(marked, text, start, end):
        lead = _attribution(text, max(start, run.start() - 400), run.start())
        if lead < run.start() or not _PYTHON_SESSION.fullmatch(run[0]):
            yield lead, run.end()
        start = run.end()


def _attribution(text: str, start: int, end: int) -> int:
    """Where the attribution that closes this stretch starts, or `end` if there is none."""
    stretch = text[start:end].rstrip()
    above, _, line = stretch.rpartition("\n")
    previous = above.rpartition("\n")[2]
    is_wrapped = patterns().opens_attribution.match(previous) or (
        len(line.split()) == 1 and _ADDRESS.search(previous)
    )
    lead = (
        f"{previous}\n{line}"
        if is_wrapped and not patterns().opens_attribution.match(line)
        else line
    )
    names_writer = patterns().wrote.search(lead) or _ADDRESS.search(lead)
    is_dated = patterns().opens_attribution.match(lead) and lead.endswith(">")
    if names_writer and (lead.endswith((":", "：")) or is_dated):
        return start + len(stretch) - len(lead)
    return end


def _added_by_machines(text: str, start: int, end: int) -> Iterator[Span]:
    """A list's footer, an archiver's notes on attachments, and PGP's armour."""
    for note in finditer(patterns().machine_note, text, start, end):
        yield note.span()
    for footer in finditer(patterns().footer, text, start, end):
        if patterns().footer_word.search(footer[0]) and re.search("@|http| at ", footer[0]):
            yield footer.span()


def _signature(text: str, start: int, end: int) -> int:
    """Where the signature that closes this stretch starts, or `end` if there is none."""
    window = max(start, end - _SIGNATURE_CHARS)
    for mark in finditer(patterns().signature, text, window, end):
        # Two dashes without a space after them also stand between the items of a message.
        first_line = text[mark.end() : end].strip().partition("\n")[0]
        if not (mark["bare"] and (_is_sentence(first_line) or "\n--\n" in text[mark.end() : end])):
            end = mark.start()
            break
    for closing in finditer(patterns().closing, text, window, end):
        # A "Thanks!" that opens the mail, or that sentences follow, closes nothing.
        lines = text[closing.end() : end].split("\n")
        if text[start : closing.start()].strip() and not any(map(_is_sentence, lines)):
            return closing.start()
    return end


def _is_sentence(line: str) -> bool:
    parts = line.split()
    lower_case = sum(each.isalpha() and each.islower() for each in parts)
    return lower_case > 2 or (lower_case > 0 and line.rstrip().endswith((".", "?", "!")))
