"""Streams input through worker threads, in order and in bounded memory."""

import argparse
import io
import os
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from hancut._errors import LimitError
from hancut._files import utf8_pieces
from hancut._native import MAX_TEXT_LENGTH
from hancut._terminal import printable

from ._common import add_encoding


def add_input_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `read_blocks` and `transform` read."""
    parser.add_argument("files", metavar="FILE", nargs="*", help="by default, standard input")
    parser.add_argument("-t", "--text", help="take this text instead of files")
    parser.add_argument("--threads", metavar="N", type=_positive, help="default: all cores")
    add_encoding(parser)


def _positive(number: str) -> int:
    if not number.isdecimal() or not 0 < int(number) <= 256:
        raise argparse.ArgumentTypeError("give a number from 1 to 256")
    return int(number)


def read_blocks(options: argparse.Namespace) -> Iterator[str]:
    """The input as soon as it comes, in blocks of whole lines that each end in "\\n"."""
    if options.text is not None:
        if options.files:
            raise ValueError("give either files or --text")
        yield options.text + "\n"
        return
    for name in options.files or ["-"]:
        if name != "-" and not os.path.exists(name):
            raise ValueError(f"{name}: No such file or directory; to give text itself, use -t")
        yield from file_blocks(name, options.encoding)


def file_blocks(name: str, encoding: str) -> Iterator[str]:
    """The blocks of one file, or of standard input if `name` is "-"."""
    shown = "standard input" if name == "-" else name
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    # Unbuffered, so that a read returns what a pipe has, and holds no lock while it waits.
    with open(0 if name == "-" else name, "rb", buffering=0, closefd=name != "-") as file:
        for piece in utf8_pieces(file, shown, encoding):
            text = newlines.decode(piece.decode())
            end = text.rfind("\n") + 1
            if end:
                yield "".join([*unfinished, text[:end]])
                unfinished.clear()
            unfinished.append(text[end:])
            if sum(map(len, unfinished)) > MAX_TEXT_LENGTH:
                raise LimitError(f"{shown}: a line is past {MAX_TEXT_LENGTH} characters")
    if newlines.decode("", final=True) or any(unfinished):
        yield "".join([*unfinished, "\n"])


def each_line(convert: Callable[[str], str]) -> Callable[[str], bytes]:
    """A function on blocks that converts each line."""

    def convert_block(block: str) -> bytes:
        lines = [convert(line) + "\n" for line in block[:-1].split("\n")]
        return "".join(lines).encode("utf-8", "backslashreplace")

    return convert_block


def transform(blocks: Iterable[str], convert: Callable[[str], bytes], threads: int | None) -> None:
    """Write `convert(block)` for each block to standard output."""
    threads = threads or os.cpu_count() or 1
    pending: queue.Queue[Future[bytes] | Exception | None] = queue.Queue(2 * threads)

    def read() -> None:
        try:
            for block in blocks:
                pending.put(workers.submit(convert, block))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    # Reading has its own thread, so that results are written while it waits for more input.
    with ThreadPoolExecutor(threads) as workers:
        threading.Thread(target=read, daemon=True).start()
        is_terminal = sys.stdout.isatty()
        while (result := pending.get()) is not None:
            if isinstance(result, Exception):
                raise result
            output = result.result()
            sys.stdout.buffer.write(_escaped(output) if is_terminal else output)
            sys.stdout.buffer.flush()


def _escaped(output: bytes) -> bytes:
    lines = output.decode().split("\n")
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines).encode()
