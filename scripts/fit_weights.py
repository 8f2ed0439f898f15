#!/usr/bin/env python3
"""Fits the weights of the typo classifier, and validates them on checkouts that are left out.

    cargo build --example dump_word_features
    scripts/fit_weights.py --cache DIRECTORY [--labels FILE] [--write] CHECKOUT...

The typos are those that each checkout's history corrected. Every other unknown word of its pages
counts as correct, so review the output of `--verbose`, and record the exceptions in `--labels`.
Rust computes all features, without regard to the weights. Delete the cache after changing one.
"""

import argparse
import json
import math
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from logistic_regression import Example, Vector, find_best_vector, fit_model
from typo_corpus import Correction, Site, prepare_site

ROOT = Path(__file__).parent.parent
WEIGHTS_PATH = ROOT / "core/src/spelling/weights.rs"
WEIGHT_LINE = re.compile(r"(Self::(\w+) => )-?\d+")
#: `EDIT_COST_WEIGHT` in `WEIGHTS_PATH`.
EDIT_COST_WEIGHT = 10
#: Keeps the weight of the edit cost negative, since the others are divided by it.
MAX_EDIT_COST_COEFFICIENT = -0.05
#: The threshold is the lowest that accuses at most this many correct words in 10,000 words of text.
MAX_ACCUSATION_RATE = 0.45
#: A typo that a rule decides is a useful example, but the score is never applied to it.
FORCED_TYPO_IMPORTANCE = 0.3
FOLD_COUNT = 4


class Sample(NamedTuple):
    site: str
    word: str
    is_typo: bool
    #: The result of a rule that overrides the score, or `None`.
    forced_typo: bool | None
    #: One for each candidate: the word's features, the candidate's, and the edit cost.
    vectors: tuple[Vector, ...]


def read_feature_bounds() -> dict[str, float]:
    """Returns the upper bound of each weight, by feature name. The last is for the edit cost."""
    word_table, candidate_table = WEIGHTS_PATH.read_text().split("impl CandidateFeature")
    bounds = {match[2]: math.inf for match in WEIGHT_LINE.finditer(word_table)}
    bounds |= {match[2]: 0.0 for match in WEIGHT_LINE.finditer(candidate_table)}
    return bounds | {"EditCost": MAX_EDIT_COST_COEFFICIENT}


def read_rows(path: Path | None) -> list[list[str]]:
    """Returns the rows of the tab-separated file at `path`, without its header."""
    lines = path.read_text(encoding="utf-8").splitlines()[1:] if path else []
    return [line.split("\t") for line in lines]


def build_vectors(record: dict[str, Any], indices: dict[str, int]) -> tuple[Vector, ...]:
    vectors: set[Vector] = set()
    for candidate in record["candidates"]:
        features = [(indices[name], 1.0) for name in record["features"] + candidate["features"]]
        vectors.add((*features, (indices["EditCost"], float(candidate["edit_cost"]))))
    return tuple(sorted(vectors))


def load_samples(
    site: Site, dumper: Path, labels: dict[str, str], indices: dict[str, int]
) -> list[Sample]:
    dump_path = site.pages_directory.parent / f"{site.name}.jsonl"
    if not dump_path.exists():
        dump_path.write_bytes(subprocess.check_output([dumper, site.pages_directory]))
    samples = []
    for record in map(json.loads, dump_path.read_bytes().splitlines()):
        word = record["word"]
        label = labels.get(word, "typo" if word in site.planted_typos else "term")
        if label != "either":
            vectors = build_vectors(record, indices)
            samples.append(Sample(site.name, word, label == "typo", record["forced_typo"], vectors))
    return samples


def compute_score(sample: Sample, weights: list[float]) -> float:
    if sample.forced_typo is not None:
        return math.inf if sample.forced_typo else -math.inf
    return find_best_vector(sample.vectors, weights)[0]


def fit_weights(samples: list[Sample], word_count: int, bounds: dict[str, float]) -> list[float]:
    """Returns whole weights on the classifier's scale, with the threshold included in the bias."""
    importances: Counter[tuple[tuple[Vector, ...], bool]] = Counter()
    for sample in samples:
        if sample.vectors and sample.forced_typo is not False:
            importances[sample.vectors, sample.is_typo] += 1
    forced = {(sample.vectors, sample.is_typo) for sample in samples if sample.forced_typo}
    examples = [
        Example(*key, count * (FORCED_TYPO_IMPORTANCE if key in forced else 1))
        for key, count in importances.items()
    ]
    bias_index = list(bounds).index("Bias")
    coefficients = fit_model(examples, list(bounds.values()), bias_index)
    scale = EDIT_COST_WEIGHT / -coefficients[-1]
    weights = [float(round(coefficient * scale)) for coefficient in coefficients]
    term_scores = [compute_score(sample, weights) for sample in samples if not sample.is_typo]
    max_accused_count = int(MAX_ACCUSATION_RATE * word_count / 10_000)
    threshold = sorted(term_scores, reverse=True)[max_accused_count]
    if not math.isfinite(threshold):
        raise SystemExit("no threshold meets MAX_ACCUSATION_RATE; add checkouts or labels")
    weights[bias_index] -= threshold + 1
    return weights


def validate_weights(
    sites: list[Site], samples: list[Sample], bounds: dict[str, float]
) -> set[Sample]:
    """Returns the samples that are called typos by weights that were fitted without their site."""
    called_typos: set[Sample] = set()
    for fold in range(FOLD_COUNT):
        held_out = {site.name for site in sites[fold::FOLD_COUNT]}
        word_count = sum(site.word_count for site in sites if site.name not in held_out)
        training = [sample for sample in samples if sample.site not in held_out]
        weights = fit_weights(training, word_count, bounds)
        called_typos |= {
            sample
            for sample in samples
            if sample.site in held_out and compute_score(sample, weights) >= 0
        }
    return called_typos


def run_program(program: Path, sites: list[Site], samples: list[Sample]) -> set[Sample]:
    """Returns the samples that `termpin check` calls typos."""
    reported = set()
    for site in sites:
        command = [str(program.resolve()), "check", "--format", "json"]
        result = subprocess.run(command, cwd=site.pages_directory, capture_output=True, check=False)
        if not result.stdout:
            raise SystemExit(f"{program} reported nothing in {site.name}: {result.stderr!r}")
        rows = map(json.loads, result.stdout.splitlines())
        reported |= {(site.name, row["text"]) for row in rows if row.get("likely") == "typo"}
    return {sample for sample in samples if (sample.site, sample.word) in reported}


def print_report(
    title: str, sites: list[Site], samples: list[Sample], called_typos: set[Sample], verbose: bool
) -> None:
    print(title)
    for name, group in [*((site.name, [site]) for site in sites), ("all", sites)]:
        names = {site.name for site in group}
        typos = {sample for sample in samples if sample.site in names and sample.is_typo}
        accused = {sample for sample in called_typos if sample.site in names} - typos
        recall = len(typos & called_typos) / max(len(typos), 1)
        rate = len(accused) * 10_000 / sum(site.word_count for site in group)
        print(f"  {name}: {recall:.1%} of {len(typos)} typos; {rate:.2f} accused in 10,000 words")
        if verbose and name != "all":
            print("    missed:", *sorted(sample.word for sample in typos - called_typos))
            print("    accused:", *sorted(sample.word for sample in accused))


def write_weights(weights: dict[str, float]) -> None:
    text = WEIGHTS_PATH.read_text()
    WEIGHTS_PATH.write_text(
        WEIGHT_LINE.sub(lambda match: f"{match[1]}{int(weights[match[2]])}", text)
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="a directory outside any project")
    parser.add_argument("--labels", type=Path, help="TSV: a word, and typo, term or either")
    parser.add_argument("--typos", type=Path, help="TSV: typos for the checkouts without .git")
    parser.add_argument("--compare", type=Path, help="a termpin program to score as well")
    parser.add_argument(
        "--dumper", type=Path, default=ROOT / "target/debug/examples/dump_word_features"
    )
    parser.add_argument("--write", action="store_true", help=f"update {WEIGHTS_PATH.name}")
    parser.add_argument("--verbose", action="store_true", help="list the misclassified words")
    arguments = parser.parse_args()
    if len(arguments.checkouts) < FOLD_COUNT:
        parser.error(f"expected at least {FOLD_COUNT} checkouts")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    bounds = read_feature_bounds()
    indices = {name: index for index, name in enumerate(bounds)}
    labels = {row[0]: row[1] for row in read_rows(arguments.labels)}
    extra = [Correction("", typo, word, typo) for typo, word in read_rows(arguments.typos)]
    # Each typo of `extra` goes to one site, so that none is both fitted and held out.
    snapshots = [path for path in arguments.checkouts if not (path / ".git").exists()]
    shares = {path: extra[index :: len(snapshots)] for index, path in enumerate(snapshots)}
    sites = [
        prepare_site(path.resolve(), arguments.cache, shares.get(path, []))
        for path in arguments.checkouts
    ]
    samples = [
        sample for site in sites for sample in load_samples(site, arguments.dumper, labels, indices)
    ]
    if arguments.compare:
        called_typos = run_program(arguments.compare, sites, samples)
        print_report(str(arguments.compare), sites, samples, called_typos, arguments.verbose)
    called_typos = validate_weights(sites, samples, bounds)
    print_report("Held out", sites, samples, called_typos, arguments.verbose)
    if arguments.write:
        weights = fit_weights(samples, sum(site.word_count for site in sites), bounds)
        write_weights(dict(zip(bounds, weights, strict=True)))


if __name__ == "__main__":
    main()
