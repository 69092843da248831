"""Where the `reglab` command starts."""

import sys


def main() -> None:
    """Run the command line. For a command that runs notebooks, their libraries load while it is being read."""
    if sys.platform == "linux" and sys.argv[1:2] in (["grade"], ["check"]):
        from reglab.runner.interpreter import start_early

        start_early()
    from reglab.cli import app

    app()


if __name__ == "__main__":
    main()
