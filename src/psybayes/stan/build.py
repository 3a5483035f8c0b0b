"""What goes into a Stan executable, and how it is made."""

import hashlib
import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from psybayes.extras import require
from psybayes.locations import refuse_unsafe_path
from psybayes.stan.clang import blames_header, clang_options, discard_header

EXECUTABLE_SUFFIX = ".exe" if sys.platform == "win32" else ""
MOVE_ENVIRONMENT = "create the environment in a folder without one"


@dataclass(frozen=True)
class Build:
    """A program, with the files and options that it is compiled with."""

    path: Path
    code: str
    include_paths: list[Path]
    header: Path | None
    stanc_options: dict[str, Any]
    cpp_options: dict[str, Any]
    may_use_clang: bool = True

    @classmethod
    def of(
        cls,
        path: Path,
        stanc_options: dict[str, Any] | None,
        cpp_options: dict[str, Any] | None,
        user_header: str | Path | None,
    ) -> Self:
        """Take the paths out of the options, as make runs in another folder."""
        stanc, cpp = dict(stanc_options or {}), dict(cpp_options or {})
        given = stanc.pop("include-paths", [])
        folders = str(given).split(",") if isinstance(given, str | Path) else given
        header = cpp.pop("USER_HEADER", user_header)
        if stanc.pop("allow-undefined", False) and not header:
            header = path.with_name("user_header.hpp")  # CmdStan's default
        return cls(
            path,
            path.read_text(encoding="utf-8-sig"),
            [Path(folder).expanduser().resolve() for folder in [*folders, path.parent]],
            Path(header).expanduser().resolve(strict=True) if header else None,
            stanc,
            cpp,
        )

    @property
    def name(self) -> str:
        """The file's name for Stan's messages, with nothing that a shell would read."""
        return re.sub(r"^-|[^\w-]", "_", self.path.stem, flags=re.ASCII)

    @cached_property
    def whole_code(self) -> str:
        """The program with every included file written out."""
        if "#include" not in self.code:
            return self.code
        return self.parse("--auto-format", "--canonicalize=includes")

    @property
    def clang_options(self) -> dict[str, str]:
        """The precompiled header fits only C++ that is compiled in the usual way."""
        is_usual = self.may_use_clang and not (self.header or self.cpp_options)
        return clang_options(cmdstan_folder()) if is_usual else {}

    def digest(self) -> str:
        """Return a name that changes with anything that could change the executable."""
        headers = _read_headers(self.header, {}) if self.header else {}
        identity = [
            [self.name, self.code, self.whole_code, *headers.values()],
            [self.stanc_options, self.cpp_options | self.clang_options],
            [_cmdstan_version(), sys.platform, platform.machine()],
        ]
        text = json.dumps(identity, sort_keys=True, default=repr)
        return hashlib.sha256(text.encode()).hexdigest()[:24]

    def parse(self, *flags: str) -> str:
        """Run Stan's parser, so that an error comes without make's noise around it."""
        with tempfile.TemporaryDirectory(prefix="psybayes-") as scratch:
            source, include_paths = self._lay_out(Path(scratch))
            result = subprocess.run(
                [
                    cmdstan_folder() / "bin" / f"stanc{EXECUTABLE_SUFFIX}",
                    f"--filename-in-msg={self.path.name}",
                    f"--include-paths={','.join(include_paths)}",
                    *(["--allow-undefined"] if self.header else []),
                    *flags,
                    source,
                ],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
        if result.returncode:
            message = result.stderr.strip()
            for link, folder in zip(include_paths, self.include_paths, strict=False):
                message = message.replace(f"{link}/", f"{folder}/")
            raise ValueError(f"Stan cannot read {self.path.name}:\n{message}")
        return result.stdout

    def compile(self, executable: Path) -> None:
        """Make the executable, and the precompiled header anew if that is at fault."""
        options = self.cpp_options | self.clang_options
        try:
            self._make(executable, options)
        except ValueError as error:
            if not (self.clang_options and blames_header(str(error))):
                raise
            discard_header(cmdstan_folder())
            self._make(executable, options)

    def _make(self, executable: Path, cpp_options: dict[str, Any]) -> None:
        """Build in a scratch folder, so that only a whole executable is kept."""
        with tempfile.TemporaryDirectory(prefix="psybayes-") as scratch:
            refuse_unsafe_path(cmdstan_folder(), MOVE_ENVIRONMENT)
            refuse_unsafe_path(
                Path(scratch).parent, "set TMPDIR to a folder without one"
            )
            source, include_paths = self._lay_out(Path(scratch))
            header = None
            if self.header:
                header = Path(scratch, "user.header.hpp")
                header.write_text(f'#include "{self.header}"\n', encoding="utf-8")
            includes = {"include-paths": include_paths} if include_paths else {}
            built = require("cmdstanpy").compile_stan_file(
                source,
                stanc_options=self.stanc_options | includes,
                cpp_options=dict(cpp_options),
                user_header=header,
            )
            partial = shutil.copy(built, executable.with_suffix(".partial"))
            Path(partial).replace(executable)

    def _lay_out(self, scratch: Path) -> tuple[Path, list[str]]:
        """Give the program and its folders paths that make can take."""
        source = scratch / f"{self.name}.stan"
        source.write_text(self.code, encoding="utf-8")
        links = []
        if "#include" in self.code:
            for i, folder in enumerate(self.include_paths):
                links.append(scratch / f"include.{i}")
                links[-1].symlink_to(folder, target_is_directory=True)
        return source, list(map(str, links))


def cmdstan_folder() -> Path:
    """Return the CmdStan installation, or say how to get one."""
    try:
        folder = Path(require("cmdstanpy").cmdstan_path())
    except ValueError:
        refuse_unsafe_path(Path(sys.prefix), MOVE_ENVIRONMENT)  # it cannot be activated
        raise RuntimeError(
            "CmdStan was not found. Activate the book's environment, or install it: "
            "conda install -c conda-forge cmdstan"
        ) from None
    return folder


def _cmdstan_version() -> str:
    makefile = (cmdstan_folder() / "makefile").read_text(encoding="utf-8")
    return next(x for x in makefile.splitlines() if x.startswith("CMDSTAN_VERSION"))


def _read_headers(path: Path, found: dict[Path, bytes]) -> dict[Path, bytes]:
    """Add a C++ header to those found, with the user's files that it includes."""
    if path.is_file() and path not in found:
        found[path] = path.read_bytes()
        for name in re.findall(rb'#\s*include\s*"(.+?)"', found[path]):
            _read_headers((path.parent / name.decode()).resolve(), found)
    return found
