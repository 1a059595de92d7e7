"""Makes a report as a user does, and reads it back."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path


def run_report(*args, cwd=None):
    program = Path(sys.executable).with_name("riprap-report")
    return subprocess.run([program, *args], cwd=cwd, capture_output=True, text=True)


class Report:
    def __init__(self, folder, *args):
        done = run_report(*(args or [folder]), cwd=folder)
        assert done.returncode == 0, done.stderr
        assert "Warning" not in done.stderr
        self.source = (folder / "report.html").read_text()
        self.body = self.source[self.source.index("<main>") : self.source.index("</main>")]
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", " ", self.body)).split())
        self.figures = json.loads(re.search('id="figures">(.*?)</script>', self.source)[1])

    def figure(self, caption):
        (figure,) = (figure for figure in self.figures if figure["caption"].startswith(caption))
        return figure
