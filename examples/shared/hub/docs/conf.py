project = "TileKit"
extensions = ["termpin"]
# Serves the config and the word list beside the pages.
html_extra_path = ["../common"]
