project = "TileKit"
extensions = ["myst_parser", "termpin"]
exclude_patterns = ["_build", "ACRONYMS.md"]
