"""A compiled Stan program with its data, run through cmdstanpy."""

import os
import shlex
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
from cmdstanpy import CmdStanModel, disable_logging, write_stan_json

from processes import supervision
from stan.errors import FitError, StanError

# Such an end says nothing about the data, so it must not be recorded as the fit's outcome.
KILLED = {str(128 + number) for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGXFSZ)}
SAMPLER = ("stepsize__", "divergent__")

Draws = dict[str, np.ndarray]  # the first axis of each array counts draws


def pick(draws: Draws, which: Any) -> Draws:
    return {name: values[which] for name, values in draws.items()}


def thin(draws: Draws, count: int) -> Draws:
    """This many draws, evenly spaced."""
    available = len(next(iter(draws.values())))
    return pick(draws, np.linspace(0, available - 1, count).astype(int))


@dataclass(frozen=True)
class Approximation:
    """The normal distribution around the posterior mode."""

    mode: Draws
    draws: Draws
    covariance: np.ndarray  # on Stan's unconstrained scale


@contextmanager
def supervised_model(executable: Path) -> Iterator[CmdStanModel]:
    """cmdstanpy leaves its children running when it is killed, so it is given a script that supervises."""
    beside = executable.parent if os.access(executable.parent, os.W_OK) else None  # /tmp may be noexec
    with TemporaryDirectory(dir=beside) as folder, supervision() as supervised, disable_logging():
        script, statuses = Path(folder, "model"), Path(folder, "model.statuses")
        command = shlex.join([*supervised, str(executable)])
        script.write_text(f'#!/bin/sh\n{command} "$@"\ns=$?\necho $s >> "$0.statuses"\nexit $s\n')
        script.chmod(0o700)
        try:
            model = CmdStanModel(exe_file=script)
            if statuses.read_text() != "0\n":  # cmdstanpy would only log this
                model.exe_info()
        except (RuntimeError, OSError) as error:
            raise StanError(f"Cannot start {executable}; delete it to have it rebuilt.\n{error}") from error
        try:
            yield model
        except (RuntimeError, ValueError, FileNotFoundError) as error:
            if KILLED & set(statuses.read_text().split()):
                raise StanError("Stan was killed, perhaps for lack of memory. Run again to retry.") from error
            raise FitError(f"Stan stopped: {str(error).partition('Command and output')[0][-400:]}") from error


class Program:
    def __init__(self, executable: Path, folder: Path, data: Mapping[str, Any]) -> None:
        self.executable, self.folder = executable, folder
        self.data = self.write(data)

    def write(self, values: Mapping[str, Any]) -> str:
        path = str(Path(mkdtemp(dir=self.folder), "values.json"))
        write_stan_json(path, values)
        return path

    def approximate(self, start: Draws, seed: int) -> Approximation:
        with supervised_model(self.executable) as model:
            # The optimiser reports a failure when its line search stalls beside the mode, which will do.
            mode = model.optimize(
                jacobian=True,
                history_size=30,
                require_converged=False,
                algorithm="lbfgs",
                **self._run(seed, start),
            )
            normal = model.laplace_sample(mode=mode, draws=64, save_diagnostics=True, **self._run(seed))
            precision = -np.asarray(normal.hessian)
        if not np.isfinite(precision).all() or np.linalg.eigvalsh(precision)[0] <= 0:
            raise FitError("The search for the posterior mode ended away from a peak.")
        covariance = np.linalg.inv(precision)
        symmetric = (covariance + covariance.T) / 2
        return Approximation(start | mode.stan_variables(), _draws(normal, start), symmetric)

    def sample(self, starts: Sequence[Draws], seeds: Sequence[int], **options: Any) -> list[Draws]:
        """A chain from each start, side by side, with `stepsize__` and `divergent__`."""
        with ThreadPoolExecutor() as pool, supervised_model(self.executable) as model:

            def chain(start: Draws, seed: int) -> Draws:
                fit = model.sample(chains=1, show_progress=False, **options, **self._run(seed, inits=start))
                sampler = fit.method_variables()
                return _draws(fit, start) | {name: sampler[name][:, 0] for name in SAMPLER}

            return list(pool.map(chain, starts, seeds))

    def _run(self, seed: int, inits: Draws | None = None) -> dict[str, Any]:
        """Each run has its own folder, since cmdstanpy names its files by the second."""
        run = {"data": self.data, "seed": seed, "output_dir": mkdtemp(dir=self.folder), "sig_figs": 12}
        return run | ({"inits": self.write(inits)} if inits else {})


def _draws(fit: Any, start: Draws) -> Draws:
    """CmdStan's output omits the parameters that have no element."""
    return {name: np.empty((len(fit.draws()), 0)) for name in start} | fit.stan_variables()
