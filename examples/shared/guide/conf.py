project = "Guide"
extensions = ["termpin"]
