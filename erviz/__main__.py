"""The start of the `erviz` command, and of `python -m erviz`. It imports nothing slow."""

import signal
import sys


def main() -> None:
    """Run a command. Ctrl-C ends it without a traceback, even while libraries are loading."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a background job
        signal.signal(signal.SIGINT, interrupt)
    try:
        from erviz.cli import main as commands

        commands.main()
    except (KeyboardInterrupt, Exception):  # a library that is cut short may raise an ImportError
        if not interrupted:
            raise
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
