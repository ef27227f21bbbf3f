"""SRT and WebVTT subtitles: the words spoken, with a paragraph for each turn."""

import html
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from .records import Record, Records, Request, blame_format

# Placement codes, and descriptions of sounds.
_UNSPOKEN = re.compile(r"\{\\[^{}]{0,100}\}|\[[^\[\]]{0,200}\]|\([^a-z()]{1,100}\)|[♪♫]")
_NEW_TURN = re.compile(r"(?:>>|[-–—](?!-))\s*|(?=[A-Z][A-Z .'-]{1,30}:\s)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")
_PAUSE_SECONDS = 3


def read_subtitles(blocks: Iterator[str], request: Request) -> Records:
    """Yield the file's record. A turn starts with its speaker's name, if the file gives it."""
    import webvtt

    markup = "".join(request.within_bytes(blocks)).strip()
    markup = "\n".join(line.strip() or line for line in markup.split("\n"))
    kind = "vtt" if markup.startswith("WEBVTT") else "srt"
    with blame_format(request, "SRT or WebVTT subtitles"):
        cues = webvtt.from_buffer(io.StringIO(markup), format=kind).captions if markup else []
    yield Record(0, request.whole_text(_pieces(cues)).strip(), {})


def _pieces(cues: Iterable[Any]) -> Iterator[str]:
    voice, last, end = None, "", 0
    for cue in cues:
        text = _UNSPOKEN.sub("", html.unescape(cue.text))
        lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
        # Rolling captions show each line twice: once below, and then above.
        if lines[:1] == [last] and cue.start_in_seconds == end and not _SENTENCE_END.search(last):
            del lines[0]
        for i, line in enumerate(lines):
            turn = _NEW_TURN.match(line)
            is_pause = i == 0 and cue.start_in_seconds - end >= _PAUSE_SECONDS
            if i == 0 and cue.voice != voice and (voice := cue.voice or voice) == cue.voice:
                yield f"\n\n{voice.upper()}: "
            elif turn or (is_pause and _SENTENCE_END.search(last)):
                yield "\n\n"
            else:
                yield " "
            yield line[turn.end() if turn else 0 :]
            last = line
        end = cue.end_in_seconds
