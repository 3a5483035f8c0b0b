"""Runs of chapters under nbval, one to a core."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from typing import Any, Self

import nbformat

import book_variables
from bookcheck.disk import file_digest, raise_if_disk_filled
from bookcheck.problems import BookError, Problem, collecting, raise_if_any
from bookcheck.run.launchers import WarmLauncher, run_afresh
from bookcheck.run.process import NOTEBOOK
from bookcheck.run.stored import Run
from bookcheck.run.warm_server import LOG
from bookcheck.source.page import Key, Page
from bookcheck.source.settings import Book

# Runs the notebook in a scratch folder under a seed.
type Launch = Callable[[Path, int], None]


class Pool:
    """Shares the cores among some chapters. Leaving it ends every kernel.

    ``runs`` is how often each chapter may have to run.
    """

    def __init__(self, book: Book, pages: Sequence[Page], runs: int = 1) -> None:
        self._book, self._pages, self._cores = book, pages, book_variables.cores()
        self._chapters = ThreadPoolExecutor(self._cores)
        self._runs = ThreadPoolExecutor(self._cores)
        # Every run's stdin, which it watches; see session._end_with_pool.
        self._lifeline, self._held_end = os.pipe()
        self._warm = None
        # Elsewhere, the system's libraries do not survive a fork.
        may_fork = sys.platform == "linux" and not os.environ.get("BOOKCHECK_AFRESH")
        if book.warm_up and may_fork and len(pages) * runs > self._cores:
            paths = book.root / book.warm_up, book.root / book.chapters
            self._warm = WarmLauncher(*paths, self._cores, self._lifeline)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for threads in (self._chapters, self._runs):
            threads.shutdown(wait=False, cancel_futures=True)
        os.close(self._held_end)
        if self._warm:
            self._warm.cancel_warm_up()
        for threads in (self._chapters, self._runs):
            threads.shutdown()
        if self._warm:
            self._warm.close()
        os.close(self._lifeline)

    def each(self, task: Callable[[Page], str]) -> list[Problem]:
        """Give each chapter to ``task``, print its verdict, and gather the problems."""

        def attempt(page: Page) -> tuple[str, list[Problem]]:
            started, verdict, problems = time.monotonic(), "FAILED", list[Problem]()
            with collecting(problems):
                verdict = task(page)
            seconds = time.monotonic() - started
            return f"{page.path.stem}: {verdict}, {seconds:.0f} s", problems

        total, problems = len(self._pages), []
        if total:
            print(f"Running {total} chapter{'s' * (total > 1)}...", flush=True)
        futures = [self._chapters.submit(attempt, page) for page in self._pages]
        for count, future in enumerate(as_completed(futures), start=1):
            verdict, found = future.result()
            print(f"[{count}/{total}] {verdict}", flush=True)
            problems += found
        return problems

    def run(
        self,
        page: Page,
        seeds: Sequence[int],
        with_witnesses: bool = False,
        afresh: bool = False,
    ) -> list[Run]:
        """Run a chapter once under each seed, or say why a run did not finish.

        ``afresh`` asks for a kernel that starts as a reader's does, with no warm-up.
        """
        cores = max(1, self._cores // max(len(self._pages), len(seeds)))
        launch: Launch = partial(run_afresh, cores=cores, lifeline=self._lifeline)
        if self._warm and self._warm.folder == page.path.parent and not afresh:
            self._warm.await_warm_up(self._book.cell_seconds)
            launch = self._warm.run
        futures = [
            self._runs.submit(self._run, page, seed, launch, with_witnesses)
            for seed in seeds
        ]
        try:
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()

    def _run(self, page: Page, seed: int, launch: Launch, with_witnesses: bool) -> Run:
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="bookcheck-") as folder:
            scratch, notebook = Path(folder), Path(folder, NOTEBOOK)
            instructions = self._instructions(page, with_witnesses)
            notebook.write_text(json.dumps(instructions), "utf-8")
            launch(scratch, seed)
            try:
                found = json.loads(notebook.with_suffix(".json").read_text("utf-8"))
            except (FileNotFoundError, ValueError):
                log = (scratch / LOG).read_text("utf-8", errors="replace")
                raise_if_disk_filled(log, scratch)
                message = f"pytest stopped early:\n{log[-2000:]}"
                raise BookError(Problem(page.path, 1, message)) from None
        return _as_run(page, found, seed, time.monotonic() - started)

    def _instructions(self, page: Page, with_witnesses: bool) -> dict[str, Any]:
        blank = {
            "cell_type": "code",
            "execution_count": 1,
            "metadata": {},
            "outputs": [],
        }
        metadata = {
            "root": str(self._book.root),
            "expressions": list(page.expressions),
            "with_witnesses": with_witnesses,
            "kernel_settings": {
                "folder": str(page.path.parent),
                "seconds": self._book.cell_seconds,
                "characters": self._book.cell_characters,
            },
        }
        cells = [blank | {"source": cell.source} for cell in page.code]
        return {
            "cells": cells,
            "metadata": metadata,
            "nbformat": 4,
            "nbformat_minor": 4,
        }


def _as_run(page: Page, report: dict[str, Any], seed: int, seconds: float) -> Run:
    under = f" (BOOK_SEED={seed})" if seed else ""
    if report["stopped"]:
        cell, offset, message = report["stopped"]
        raise_if_disk_filled(message, tempfile.gettempdir())
        first = page.code[cell].lines[0]
        raise BookError(Problem(first.path, first.number + offset, message + under))
    results = dict(zip(page.expressions, report["results"], strict=True))
    raise_if_any(
        page.line_of(key).problem(
            f"`{key.name}` raised {result['error']}: {result['text'][:500]}{under}"
        )
        for key, result in results.items()
        if "error" in result
    )
    return Run(
        seed=seed,
        seconds=seconds,
        sources=[cell.source for cell in page.code],
        outputs=nbformat.from_dict(report["outputs"]),
        results={key: result["text"] for key, result in results.items()},
        reads=report["reads"] | {p: file_digest(Path(p)) for p in report["writes"]},
        writes=report["writes"],
        witnesses={Key(at, "output", ""): x for at, x in enumerate(report["witnesses"])}
        | {key: result.get("witness", "") for key, result in results.items()},
    )
