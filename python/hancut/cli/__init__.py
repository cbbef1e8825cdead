"""The `hancut` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import errno
import importlib
import io
import os
import re
import stat
import sys
import warnings
from collections.abc import Sequence

from hancut import DictionaryError, HancutError, __version__
from hancut._terminal import printable

COMMANDS = {
    "cut": ("text", "cut text into words"),
    "tag": ("text", "give each word its part of speech"),
    "entities": ("text", "find the names of persons, places and organisations"),
    "keywords": ("text", "find the keywords of texts"),
    "pinyin": ("text", "write text in pinyin"),
    "analyze": ("text", "show the tokens that an analyzer makes"),
    "explain": ("text", "show why a text was cut as it was"),
    "train": ("training", "train a model on a corpus"),
    "evaluate": ("training", "score models against a gold corpus"),
    "corpus": ("training", "convert a corpus, or split it for training and testing"),
    "discover": ("training", "find new words in raw text"),
    "index": ("search", "put documents into a search index"),
    "search": ("search", "search an index and highlight the hits"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    if arguments is None and sys.getfilesystemencoding() == "ascii":
        # In this locale Python cannot read Chinese arguments, and only a restart changes that.
        os.execv(
            sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "hancut", *sys.argv[1:]]
        )
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = argparse.Namespace()
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = _parse(arguments)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(str(message), arguments)
            code: int | None = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if _is_closed_pipe(error):
            # Python flushes standard output again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return _fail(
            f"{error.filename}: {error.strerror}" if error.filename else str(error), arguments
        )
    except (HancutError, ValueError) as error:
        return _fail(_with_options(error, options), arguments)
    return code or 0


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that nobody reads as an invalid argument."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _with_options(error: Exception, options: argparse.Namespace) -> str:
    """The message, with options in place of the keyword arguments that it suggests."""
    message = re.sub(r'\b(format|encoding)="([\w-]+)"', r"--\1 \2", str(error))
    if isinstance(error, DictionaryError) and "dict_encoding" in options:
        return message.replace("--encoding", "--dict-encoding")
    return message


def _say(message: str, arguments: Sequence[str]) -> None:
    print(f"hancut: {_shown(message, arguments)}", file=sys.stderr)


def _fail(message: str, arguments: Sequence[str]) -> int:
    _say(message, arguments)
    return 1


def _shown(message: str, arguments: Sequence[str]) -> str:
    """A message for the terminal, without the password of any address among the arguments."""
    for argument in arguments:
        if login := re.match(r"(?:[-\w]+=)?(?:\w*:?/+)?[^:/]+:(.+)@", argument):
            # As a path, the address may have lost repeated slashes, or have backslashes for them.
            password = r"[/\\]+".join(map(re.escape, re.split("/+", login[1])))
            message = re.sub(f":{password}@", ":***@", message)
    return printable(message)


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="hancut",
        description="Cut, index and search Chinese text.",
        epilog="Run `hancut COMMAND --help` for its options and examples.",
    )
    parser.add_argument("--version", action="version", version=f"hancut {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (group, summary) in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        # Only the command that runs is imported.
        if name in arguments[:1]:
            module = importlib.import_module(f"{__name__}.{group}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.add_arguments(command)
            # In older Pythons, the intermixed parser can lose a "--".
            has_end = "--" in arguments
            parse = command.parse_known_args if has_end else command.parse_known_intermixed_args
            options, unknown = parse(getattr(module, "prepare", list)(arguments[1:]))
            if unknown:
                stray = _shown(" ".join(unknown), unknown)
                command.error(f"unrecognized arguments: {stray} (if text, put -- before it)")
            return options
    return parser.parse_args(arguments)
