"""Mentions that are given by offsets, and may overlap or be in fragments."""

from collections.abc import Sequence
from itertools import pairwise

from hpner.corpus.reading.source_file import SourceFile
from hpner.text.sentences import Mention, Span


def settle_overlaps(file: SourceFile, spans: Sequence[Span]) -> list[Span]:
    """Put spans in text order, each once. Those that overlap stay or go as the user says.

    Of two as long, the one with the higher score stays, or else the first written.
    """
    if spans:
        file.add_types(spans[0].line, [span.type for span in spans])
    if all(before.end <= after.start for before, after in pairwise(spans)):
        return list(spans)
    likeliest: dict[tuple[int, int, str], Span] = {}
    for span in sorted(spans, key=lambda span: -(span.score or 0)):
        likeliest.setdefault((span.start, span.end, span.type), span)
    distinct = list(likeliest.values())
    ordered = [likeliest[key] for key in sorted(likeliest)]
    clash = next(((a, b) for a, b in pairwise(ordered) if b.start < a.end), None)
    if clash is None or file.options.overlaps == "keep":
        return ordered
    if file.options.overlaps is None:
        both = " and ".join(f"{span.type} at {span.start} to {span.end}" for span in clash)
        advice = "keep both with --overlaps keep, or one with --overlaps longest or shortest"
        raise file.fault(max(span.line for span in clash), f"overlapping spans: {both}; {advice}")
    kept, left_out = flattest(distinct, longest_first=file.options.overlaps == "longest")
    for span in left_out:
        file.note("overlapping mentions, left out", span.line)
    return kept


def flattest(spans: Sequence[Span], *, longest_first: bool) -> tuple[list[Span], list[Span]]:
    """Take spans by length, and give those that overlap none taken before, and then the others."""
    is_taken = bytearray(max((span.end for span in spans), default=0))
    kept, left_out = [], []
    for span in sorted(spans, key=lambda span: span.end - span.start, reverse=longest_first):
        if is_taken.find(1, span.start, span.end) < 0:
            is_taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
        else:
            left_out.append(span)
    return sorted(kept, key=lambda span: span.start), left_out


def settle_mentions(
    file: SourceFile, mentions: Sequence[Mention], line: int
) -> tuple[Mention, ...]:
    """Do as `settle_overlaps` does, for mentions that count tokens."""
    if all(before.last < after.first for before, after in pairwise(mentions)):
        file.add_types(line, [mention.type for mention in mentions])
        return tuple(mentions)
    spans = [Span(m.first, m.last + 1, m.type, line, m.score) for m in mentions]
    return tuple(Mention(s.start, s.end - 1, s.type, s.score) for s in settle_overlaps(file, spans))


def joined_fragments(
    file: SourceFile, text: str, fragments: Sequence[tuple[int, int]], line: int
) -> list[tuple[int, int]]:
    """Give the runs of text that stand for a mention in fragments, which must be in text order.

    Fragments with only white space between them, as at a line break, are one run.
    """
    parts = list(fragments[:1])
    for start, end in fragments[1:]:
        last_start, last_end = parts[-1]
        if text[last_end:start].strip():
            parts.append((start, end))
        else:
            parts[-1] = last_start, max(last_end, end)
    if len(parts) < 2:
        return parts
    if file.options.fragments is None:
        cause = "discontinuous span: a mention is one run of text"
        advice = "keep it with --fragments whole, or its pieces with --fragments parts"
        raise file.fault(line, f"{cause}; {advice}")
    is_whole = file.options.fragments == "whole"
    file.note(f"discontinuous mentions, kept {'whole' if is_whole else 'as parts'}", line)
    return [(parts[0][0], parts[-1][1])] if is_whole else parts
