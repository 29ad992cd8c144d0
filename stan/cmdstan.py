"""A compiled Stan program with its data, driven through CmdStan's command line."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import stanio

from stan.errors import FitError, StanError
from stan.processes import run_together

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


class Program:
    def __init__(
        self, executable: Path, folder: Path, data: Mapping[str, Any], shapes: Mapping[str, tuple[int, ...]]
    ) -> None:
        """`shapes` lists every parameter, since CmdStan's output omits the empty ones."""
        self.executable, self.folder, self.shapes = executable, folder, shapes
        self.write("data.json", data)

    def write(self, name: str, values: Mapping[str, Any]) -> str:
        stanio.write_stan_json(str(self.folder / name), values)
        return name

    def command(self, method: str, seed: int, output: str, start: Draws | None = None) -> list[str]:
        """A run that writes OUTPUT.csv. File names are relative: CmdStan splits them at commas."""
        (self.folder / f"{output}.csv").unlink(missing_ok=True)
        init = f"init={self.write(f'{output}-start.json', start)}" if start else ""
        shared = (
            f"data file=data.json random seed={seed} {init} output file={output}.csv refresh=0 sig_figs=12"
        )
        return [str(self.executable), *shared.split(), *method.split()]

    def run(self, commands: Sequence[Sequence[str]]) -> None:
        if failure := run_together(commands, self.folder):
            raise FitError(f"Stan stopped: {failure[-400:]}")

    def read(self, output: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / f"{output}.csv", comment="#")

    def parameters(self, table: pd.DataFrame) -> Draws:
        names = table.columns.str.split(".").str[0]
        return {
            name: table.loc[:, names == name].to_numpy(float).reshape((len(table), *shape), order="F")
            for name, shape in self.shapes.items()
        }

    def approximate(self, start: Draws, seed: int) -> Approximation:
        # The optimiser reports a failure when its line search stalls beside the mode, which will do.
        search = self.command(
            "method=optimize jacobian=1 algorithm=lbfgs history_size=30", seed, "mode", start
        )
        failure = run_together([search], self.folder)
        if not (self.folder / "mode.csv").exists() and run_together([[search[0], "info"]], self.folder):
            raise StanError(f"Cannot start {self.executable}; delete it to have it rebuilt.\n{failure}")
        try:
            mode = pick(self.parameters(self.read("mode")), 0)
        except (OSError, IndexError, pd.errors.EmptyDataError) as error:
            raise FitError(f"Stan found no posterior mode: {failure}") from error
        method = f"mode={self.write('mode.json', mode)} draws=64 calculate_lp=0"
        self.run([self.command(f"diagnostic_file=hessian.json method=laplace {method}", seed, "laplace")])
        precision = -np.array(json.loads((self.folder / "hessian.json").read_bytes())["Hessian"], float)
        if not np.isfinite(precision).all() or np.linalg.eigvalsh(precision)[0] <= 0:
            raise FitError("The search for the posterior mode ended away from a peak.")
        covariance = np.linalg.inv(precision)
        return Approximation(mode, self.parameters(self.read("laplace")), (covariance + covariance.T) / 2)
