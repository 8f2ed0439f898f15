"""Installs, runs and times the programs of the benchmark."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools/bench"
BINARY_DIRECTORIES = [ROOT / "target/release", TOOLS / "bin", ROOT / ".tools/mdbook-0.5.4/bin"]
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([*map(str, BINARY_DIRECTORIES), os.environ["PATH"]])
}


def run_command(
    command: str, directory: Path = ROOT, stdin: str = "", check_status: bool = True
) -> str:
    result = subprocess.run(
        command,
        shell=True,
        cwd=directory,
        env=ENVIRONMENT,
        input=stdin,
        text=True,
        capture_output=True,
    )
    if check_status and result.returncode:
        sys.exit(f"{command} failed in {directory}:\n{result.stderr[-2000:]}")
    return result.stdout


def install_tools() -> None:
    print("Building Termpin and installing the tools to compare with...", file=sys.stderr)
    run_command("cargo build --locked --release")
    run_command(f"{sys.executable} -m venv {TOOLS}")
    run_command(f"{TOOLS}/bin/pip install --force-reinstall --no-deps .")
    run_command(f"{TOOLS}/bin/pip install typos pyspelling sphinx myst-parser sphinx-design")
    if not shutil.which("hyperfine", path=ENVIRONMENT["PATH"]):
        run_command(f"cargo install --locked hyperfine --root {TOOLS}")


def time_commands(directory: Path, *commands: str) -> list[float]:
    """Returns the median wall time of each command, in milliseconds."""
    with tempfile.NamedTemporaryFile() as report:
        # A redirection needs a shell, whose startup time hyperfine subtracts.
        shell = "sh" if any("<" in command for command in commands) else "none"
        runs = "--warmup 1 --min-runs 5 --max-runs 200"
        run_command(
            f"hyperfine -i -S {shell} {runs} --export-json {report.name} {shlex.join(commands)}",
            directory,
        )
        return [1000 * result["median"] for result in json.load(report)["results"]]


def print_row(
    workload: str, termpin_ms: float, baseline_name: str = "", baseline_ms: float = 0
) -> None:
    comparison = (
        f"{baseline_name}: {baseline_ms:.1f} ms | {termpin_ms / baseline_ms:.3f}"
        if baseline_name
        else " | "
    )
    print(f"| {workload} | {termpin_ms:.1f} ms | {comparison} |", flush=True)
