"""The ``bookcheck`` command, which is installed even where what it needs is not."""

import sys


def main() -> int:
    try:
        from bookcheck import cli

        return cli.main()
    except ModuleNotFoundError as error:
        print(
            f"bookcheck: {error.name} is not installed. In the book's folder, run: "
            'python -m pip install ".[book]"',
            file=sys.stderr,
        )
        return 1


if __name__ == "__main__":
    raise SystemExit(main())
