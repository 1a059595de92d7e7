"""A bare Debian 12.

The last commit is cloned into a root that `debootstrap` has just made, with git and make and nothing else. This needs
`debootstrap`, and to be run as root. The root has the name servers and the certificates of the machine around it.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")
# The mounts are of this one process, so none is left behind in a folder that is then deleted.
ENTER = """
mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" && mount --rbind /sys "$1/sys"
exec chroot "$1" env -i PATH=/usr/sbin:/usr/bin HOME=/root PIP_CERT=/etc/outer-certificates sh -ec "$2"
"""


@pytest.mark.skipif(os.geteuid() != 0 or not shutil.which("debootstrap"), reason="needs debootstrap, as root")
def test_the_two_commands_of_the_readme(tmp_path, compare):
    root = tmp_path / "root"
    subprocess.run(["debootstrap", "--variant=minbase", "--include=git,make", "bookworm", root], check=True)
    shutil.copy("/etc/hosts", root / "etc")
    shutil.copy(CERTIFICATES, root / "etc" / "outer-certificates")
    subprocess.run(["git", "clone", "--quiet", "--no-hardlinks", ROOT, root / "root" / "riprap"], check=True)

    def make(target):
        log = tmp_path / f"{target}.log"
        with log.open("w") as output:
            command = ["unshare", "--mount", "sh", "-ec", ENTER, "sh", root, f"cd /root/riprap; make {target}"]
            status = subprocess.run(command, stdout=output, stderr=output, check=False).returncode
        print(log.read_text()[-3000:])
        compare.equals(f"Exit status of `make {target}`", status, 0)
        return log.read_text()

    compare.source = "The README"
    make("demo")
    compare.equals("The demo has a report", (root / "root/riprap/results/triaxial/report.html").is_file(), True)
    assert re.search(r"\d+ passed", make("test"))
