"""Starts a program on several ranks of this machine."""

from pathlib import Path

LOOPBACK_ONLY = Path(__file__).resolve().parent.parent / "build" / "loopback_only.so"
OPTIONS = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--quiet"]
SETTINGS = {
    "pml": "ob1",
    "btl": "self,vader",
    "plm": "isolated",
    "oob_tcp_if_include": "lo",
    "oob_tcp_disable_ipv6_family": "1",
    "odls_base_sigkill_timeout": "0",
}


def mpirun(ranks: int) -> list[str]:
    """What goes before a command. Open MPI keeps to shared memory and loopback, and may put two ranks on a core."""
    if ranks == 1:
        return []
    if not LOOPBACK_ONLY.is_file():
        raise FileNotFoundError(f"{LOOPBACK_ONLY} is not built: run make mpi")
    settings = [word for setting in SETTINGS.items() for word in ("--mca", *setting)]
    # Open MPI leaks, which would fail every run of a sanitized program.
    environment = [f"LD_PRELOAD={LOOPBACK_ONLY}", "ASAN_OPTIONS=detect_leaks=0"]
    return ["env", *environment, "mpirun", "-n", str(ranks), *OPTIONS, *settings]
