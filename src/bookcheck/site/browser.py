"""Finding a browser that can print."""

import shutil
from pathlib import Path

_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "microsoft-edge",
)
# macOS keeps applications off PATH.
_APPLICATION_FOLDERS = ("/Applications", "~/Applications")
_APPLICATIONS = ("Google Chrome", "Chromium", "Microsoft Edge")


def find_browser() -> str:
    bundled = [
        Path(folder, f"{name}.app/Contents/MacOS/{name}").expanduser()
        for folder in _APPLICATION_FOLDERS
        for name in _APPLICATIONS
    ]
    for candidate in (*_COMMANDS, "/snap/bin/chromium", *map(str, bundled)):
        if found := shutil.which(candidate):
            return found
    raise OSError("found no Chromium, Chrome or Edge; install one, or put it on PATH")
