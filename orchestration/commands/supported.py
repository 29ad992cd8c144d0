"""Where Asch works. The Makefile runs this before anything is installed, on whatever Python it finds."""

import sys

OLDEST, NEWEST = (3, 11), (3, 13)  # dbt does not start on 3.14


def require_supported_system() -> None:
    if sys.platform not in ("linux", "darwin"):
        problem = "Asch needs Linux or macOS. On Windows, install it inside WSL."
    elif not OLDEST <= sys.version_info[:2] <= NEWEST:
        problem = (
            f"Asch needs Python 3.{OLDEST[1]} to 3.{NEWEST[1]}, and this is {sys.version.split()[0]}. "
            f"In a clone, name another with `make install PYTHON=python3.{NEWEST[1]}`."
        )
    else:
        return
    print(f"Error: {problem}", file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    require_supported_system()
