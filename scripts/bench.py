#!/usr/bin/env python3
"""Benchmarks release builds of Termpin against other tools, by process: `bench.py [SITE]...`.

SITE is the directory of an mdBook or Sphinx project, and is copied before use. The default is one
generated site of each kind. The other tools are installed from their registries, except aspell,
which is used if present.
"""

import json
import random
import shlex
import shutil
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from bench_inputs import (
    copy_site,
    generate_common_term_glossary,
    generate_glossary,
    generate_site,
    read_english_words,
    write_lines,
)
from bench_timing import ROOT, TOOLS, install_tools, print_row, run_command, time_commands

SITE_COPY_COUNT = 30

PIN_RULE = '\n[[pin.rules]]\nurl = "https://github.com/*/*/*/{ref}/"\nto = "v{version}"\n'
PEAK_MEMORY_SCRIPT = """import resource, subprocess
subprocess.run(["termpin", "check"], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
PYSPELLING_CONFIG = {
    "matrix": [{"name": "all", "sources": ["**/*.md", "**/*.rst"], "pipeline": None}]
}


def benchmark_cli(site: Path, label: str, is_small: bool) -> None:
    run_command("git init --quiet", site)
    with (site / "termpin.toml").open("a") as config:
        config.write(PIN_RULE)
    run_command("termpin check --write-baseline", site)
    # typos is fastest when given a directory, so it gets one that contains only the pages.
    pages = site.with_name(f"{site.name}-pages")
    for page in [*site.rglob("*.md"), *site.rglob("*.rst")]:
        (pages / page.relative_to(site)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(page, pages / page.relative_to(site))
    check_ms, typos_ms, pin_ms, wheel_ms = time_commands(
        site,
        "termpin check",
        f"typos --format silent {pages}",
        "termpin pin --check --release 7.0 --format short",
        f"{TOOLS}/bin/termpin check",
    )
    print_row(f"{label}: check", check_ms, "typos", typos_ms)
    print_row(f"{label}: pin --check", pin_ms, "check", check_ms)
    print_row(f"{label}: check, from the wheel", wheel_ms, "typos", typos_ms)
    first_runs = ["termpin check --format json", "termpin words learn --dry-run"]
    for command, first_run_ms in zip(first_runs, time_commands(pages, *first_runs), strict=True):
        print_row(f"{label}: {command}, with no list", first_run_ms, "typos", typos_ms)
    (pages / "termpin.toml").write_text('spelling.fail-on = "typos"')
    [typos_only_ms] = time_commands(pages, "termpin check")
    print_row(
        f'{label}: check, with no list and fail-on = "typos"', typos_only_ms, "typos", typos_ms
    )
    last_page = shlex.quote(str(max([*site.rglob("*.md"), *site.rglob("*.rst")])))
    page_ms, typos_page_ms = time_commands(site, f"termpin check {last_page}", f"typos {last_page}")
    print_row(f"{label}: check, one page", page_ms, "typos", typos_page_ms)
    if shutil.which("aspell") and is_small:
        config_file = site / ".spellcheck.yaml"
        config_file.write_text(
            config_file.read_text() if config_file.exists() else json.dumps(PYSPELLING_CONFIG)
        )
        print_row(
            f"{label}: check",
            check_ms,
            "pyspelling",
            *time_commands(site, "pyspelling -c .spellcheck.yaml"),
        )
    for command in (
        "terms list",
        "terms audit",
        "terms suggest",
        "words audit",
        "pin --release 7.0",
    ):
        native_ms, wheel_ms = time_commands(
            site, f"termpin {command}", f"{TOOLS}/bin/termpin {command}"
        )
        print_row(f"{label}: {command}", native_ms, "from the wheel", wheel_ms)


def benchmark_large_lists(site: Path, label: str) -> None:
    rng, words = random.Random(2), read_english_words()
    times = []
    for term_count, word_count in ((50, 50), (5000, 50), (50, 100_000)):
        (site / "terms.md").write_text(generate_glossary(term_count), encoding="utf-8")
        write_lines(site / "words.txt", ("".join(rng.sample(words, 2)) for _ in range(word_count)))
        config = 'terms.sources = ["terms.md"]\nspelling.wordlists = ["words.txt"]'
        (site / "termpin.toml").write_text(config)
        run_command("termpin check --write-baseline", site)
        times += time_commands(site, "termpin check")
    print_row(f"{label}: check, 5,000 terms", times[1], "50 terms", times[0])
    print_row(f"{label}: check, 100,000 words", times[2], "50 words", times[0])


def benchmark_scaling(work_directory: Path, source: Path, label: str) -> None:
    """Measures time at 10x the page count and 10x the page size, and memory at 10,000 pages."""
    pages = sorted([*source.rglob("*.md"), *source.rglob("*.rst")])
    main_suffix = max((".md", ".rst"), key=[page.suffix for page in pages].count)
    joined = b"\n\n".join(page.read_bytes() for page in pages if page.suffix == main_suffix)
    sites = {
        "1,000 pages": islice(cycle(pages), 1000),
        "10,000 pages": islice(cycle(pages), 10_000),
        "one page": [work_directory / f"short{main_suffix}"],
        "one page ten times as long": [work_directory / f"long{main_suffix}"],
    }
    (work_directory / f"short{main_suffix}").write_bytes(joined)
    (work_directory / f"long{main_suffix}").write_bytes(b"\n\n".join([joined] * 10))
    times = []
    for name, files in sites.items():
        (work_directory / name).mkdir()
        for index, page in enumerate(files):
            shutil.copy(page, work_directory / name / f"{index}{page.suffix}")
        run_command("termpin check --write-baseline", work_directory / name)
        times += time_commands(work_directory / name, "termpin check")
    print_row(f"{label}: check, 10,000 pages", times[1], "1,000 pages", times[0])
    print_row(f"{label}: check, a page ten times as long", times[3], "the page", times[2])
    # Uses a small parent process, because a child inherits its parent's peak memory at fork.
    peak = run_command(
        f"{sys.executable} -S -c {shlex.quote(PEAK_MEMORY_SCRIPT)}", work_directory / "10,000 pages"
    )
    print(f"| {label}: check, 10,000 pages, peak memory | {int(peak) / 1024:.0f} MB | | |")


def benchmark_single_page(directory: Path, source: Path, label: str) -> None:
    """Times `check` of one page, and of a README outside the site, among thousands of pages."""
    pages = sorted([*source.rglob("*.md"), *source.rglob("*.rst")])
    is_book = any(source.rglob("book.toml"))
    pages = [page for page in pages if page.suffix == (".md" if is_book else ".rst")]
    glossaries = [page for page in pages if "glossary" in page.relative_to(source).as_posix()]
    pages = [page for page in pages if page not in glossaries]
    for page_count, checked_path in ((2300, "README.md"), (4600, f"docs/src/0/1{pages[0].suffix}")):
        sources = directory / str(page_count) / "docs/src"
        names = [f"{index // 20}/{index}{pages[0].suffix}" for index in range(page_count)]
        copies = dict(zip(names, cycle(pages), strict=False))
        copies |= {page.relative_to(source).as_posix(): page for page in glossaries}
        for name, page in copies.items():
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(page, sources / name)
        if is_book:
            write_lines(sources / "SUMMARY.md", (f"- [Page]({name})" for name in copies))
        (sources.parent / "book.toml" if is_book else sources / "conf.py").touch()
        site = directory / str(page_count)
        shutil.copyfile(ROOT / "README.md", site / "README.md")
        run_command("git init --quiet && termpin check --write-baseline", site)
        termpin_ms, typos_ms = time_commands(
            site, f"termpin check {checked_path}", f"typos {checked_path}"
        )
        print_row(
            f"{label}: check {Path(checked_path).name}, with {page_count:,} pages",
            termpin_ms,
            "typos",
            typos_ms,
        )


def benchmark_shared_terms(site: Path, label: str) -> None:
    [unshared_ms] = time_commands(site, "termpin check")
    hub = site.with_name("hub")
    (hub / "src").mkdir(parents=True)
    (hub / "book.toml").touch()
    (hub / "src/SUMMARY.md").write_text("- [Glossary](glossary.md)")
    (hub / "src/glossary.md").write_text(generate_glossary(5000), encoding="utf-8")
    (hub / "termpin.json").write_text(run_command("termpin terms export", hub), encoding="utf-8")
    [export_ms] = time_commands(hub, "termpin terms export")
    print_row(f"{label}: terms export, 5,000 terms", export_ms)
    with (site / "termpin.toml").open("a") as config:
        config.write('[[terms.shared]]\nfrom = "../hub/termpin.json"\n')
    [shared_ms] = time_commands(site, "termpin check")
    print_row(f"{label}: check, 5,000 shared terms", shared_ms, "none", unshared_ms)


def benchmark_mdbook(directory: Path, label: str) -> None:
    [build_ms] = time_commands(directory, "mdbook build")
    # The preprocessor is timed alone, on the input that mdBook gives it.
    recorder = directory.parent / "record.sh"
    recorder.write_text(f'[ "$1" ] || tee {recorder}.json | mdbook-termpin')
    with (directory / "book.toml").open("a") as config:
        config.write(f'\n[preprocessor.termpin]\ncommand = "sh {recorder}"\npin.release = "7.0"\n')
    run_command("mdbook build", directory)
    [termpin_ms] = time_commands(directory, f"mdbook-termpin < {recorder}.json")
    print_row(f"{label}: mdbook-termpin", termpin_ms, "mdbook build", build_ms)
    (directory / "GLOSSARY.md").write_text(
        generate_common_term_glossary(directory), encoding="utf-8"
    )
    run_command("termpin check --write-baseline", directory)
    [termpin_ms] = time_commands(directory, f"mdbook-termpin < {recorder}.json")
    print_row(f"{label}: mdbook-termpin, terms on most pages", termpin_ms, "mdbook build", build_ms)


def benchmark_sphinx(directory: Path, label: str) -> None:
    command = (
        f"{TOOLS}/bin/python {ROOT}/scripts/time_hooks.py {directory} {directory.parent}/_build"
    )
    builds = [json.loads(run_command(command, directory).splitlines()[-1]) for _ in range(3)]
    # Skips the second build, which rereads the pages whose missing images the first one created.
    for name, (hooks_ms, build_ms) in (("cold", builds[0]), ("unchanged", builds[2])):
        print_row(f"{label}: Sphinx hooks, {name}", hooks_ms, "the build", build_ms)


def benchmark_doc_comments(directory: Path) -> None:
    rng, words = random.Random(3), read_english_words()[:10_000]
    templates = {
        "api.h": "/*! \\brief {}.\n    @param[in] x {}. */\nint call_{}(const float* x);\n\n",
        "api.py": 'def call(x):\n  """{}.\n\n  Args:\n    x: {}.\n  """\n  return {}\n\n',
        "api.rs": "/// {}.\n///\n/// `x` is {}.\npub fn call_{}(x: &[f32]) {{}}\n\n",
    }
    directory.mkdir()
    for name, template in templates.items():
        with (directory / name).open("w", encoding="utf-8") as file:
            while file.tell() < 1_500_000:
                brief, description = (" ".join(rng.sample(words, 12)) for _ in range(2))
                file.write(template.format(brief, description, file.tell()))
        run_command(f"termpin check --write-baseline {name}", directory)
        termpin_ms, typos_ms = time_commands(directory, f"termpin check {name}", f"typos {name}")
        print_row(f"check, 1.5 MB of {name}", termpin_ms, "typos", typos_ms)


def benchmark_lsp(directory: Path) -> None:
    latency_ms = run_command(f"{sys.executable} {ROOT}/scripts/time_lsp.py {directory}")
    print_row("lsp, 95th percentile of a keystroke", float(latency_ms))


def main() -> None:
    install_tools()
    print("| Workload | Termpin | Baseline | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        work_directory = Path(temporary).resolve()
        benchmark_doc_comments(work_directory / "api")
        benchmark_lsp(work_directory / "editor")
        sites = [Path(argument).resolve() for argument in sys.argv[1:]]
        for source in sites or [
            generate_site(work_directory / f"generated-{suffix}", suffix)
            for suffix in ("md", "rst")
        ]:
            label, small_site = (
                source.name,
                copy_site(source, work_directory / "runs" / source.name / "small"),
            )
            benchmark_cli(small_site, label, is_small=True)
            for config in list(small_site.rglob("book.toml"))[:1]:
                benchmark_mdbook(config.parent, label)
            for config in list(small_site.rglob("conf.py"))[:1]:
                benchmark_sphinx(config.parent, label)
            benchmark_shared_terms(small_site, label)
            benchmark_single_page(small_site.with_name("one"), source, label)

            large_site = copy_site(source, small_site.with_name("large"))
            for index in range(1, SITE_COPY_COUNT):
                (copy_site(source, large_site / f"copy{index}") / "termpin.toml").unlink(
                    missing_ok=True
                )
            benchmark_cli(large_site, f"{label} x{SITE_COPY_COUNT}", is_small=False)
            benchmark_large_lists(large_site, f"{label} x{SITE_COPY_COUNT}")
            benchmark_scaling(small_site.parent, source, label)


if __name__ == "__main__":
    main()
