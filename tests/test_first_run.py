"""Adoption of Termpin in an existing site, up to a passing build."""


def test_reports_typos_first_and_learns_terms(project):
    project.write_book({"a.md": "The QZXT, the zorbtile and the QZXT. We recieve it."})
    report = project.run_termpin("check", status=1).stdout
    assert (
        report.index("recieve")
        < report.index("words learn")
        < report.index("2  QZXT      src/a.md:1:5")
    )
    lines = [
        line
        for line in project.run_mdbook(status=101).stderr.splitlines()
        if line.startswith("src/")
    ]
    assert [line.split('"')[1] for line in lines] == ["recieve", "QZXT", "zorbtile"]
    project.run_termpin("words", "learn", "--dry-run")
    assert not (project.root / ".wordlist.txt").exists()
    project.run_termpin("words", "learn")
    assert project.read_file(".wordlist.txt") == "QZXT\nzorbtile\n"
    project.run_termpin("words", "add", "recieve", status=2)
    project.run_termpin("check", "--fix")
    project.run_mdbook()


def test_init_preserves_sphinxcontrib_spelling_words_and_markup(project):
    page = "A\n=\n\n.. spelling:word-list::\n\n   qux\n\nA qux, a zorp and :spelling:ignore:`quux`."
    project.write_sphinx_site({"a.rst": page}).write_files(
        {"docs/spelling_wordlist.txt": "zorp"}
    ).run_termpin("init")
    project.run_sphinx("-W")
    assert "A qux, a zorp and quux." in project.read_html("_build/html/a.html").get_text()
