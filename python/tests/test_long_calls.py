import _thread
import io
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import COMMAND

import seepwrap

FEW_DAMS = {"heights": [30], "dams": 6, "threads": 1, "out": "few.parquet"}


class Terminal(io.StringIO):
    """Presses Ctrl-C once it shows the `cue`."""

    def __init__(self, cue=None):
        super().__init__()
        self.cue = cue

    def isatty(self):
        return True

    def write(self, text):
        written = super().write(text)
        if self.cue and self.cue in text:
            self.cue = None
            _thread.interrupt_main()
        return written


def test_ctrl_c_stops_a_sweep_and_the_same_call_goes_on(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal(cue="ETA"))
    with pytest.raises(KeyboardInterrupt):
        seepwrap.sweep(**FEW_DAMS)
    assert not Path("few.parquet").exists()
    assert sys.stderr.getvalue().endswith(" \r")
    dataset = seepwrap.sweep(**FEW_DAMS)
    assert (dataset.scenarios, dataset.failed) == (42, 0)


def test_progress_can_be_turned_off(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    seepwrap.sweep(**FEW_DAMS | {"dams": 2}, progress=False)
    assert sys.stderr.getvalue() == ""


def test_other_threads_run_during_a_call():
    # The solve reads its file from a pipe, so it ends only if this thread gets to write.
    os.mkfifo("pipe.toml")
    with ThreadPoolExecutor() as pool:
        solving = pool.submit(seepwrap.solve, "pipe.toml", refine=0.25)
        Path("pipe.toml").write_text(Path("dam.toml").read_text())
    assert solving.result().discharge == seepwrap.solve("dam.toml", refine=0.25).discharge


def discharge(length):
    return seepwrap.solve("dam.toml", {"wraparound.length": length}, refine=0.25).discharge


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_and_forked_processes_agree_with_one_thread():
    lengths = [20, 40, 60, 80]
    expected = list(map(discharge, lengths))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(discharge, lengths)) == expected
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(discharge, lengths).get(timeout=120) == expected


def test_ctrl_c_ends_the_command():
    with subprocess.Popen([COMMAND, "sweep"], stderr=subprocess.PIPE, text=True) as sweep:
        assert "Solving" in sweep.stderr.readline()
        sweep.send_signal(signal.SIGINT)
    assert sweep.returncode == -signal.SIGINT


@pytest.mark.parametrize("program", [[COMMAND], [sys.executable, "-m", "seepwrap"]])
def test_a_clusters_jobs_run_the_command_and_not_python(program):
    line = [*program, "sweep", "--slurm", "2", "--print-script"]
    assert str(COMMAND) in subprocess.check_output(line, text=True)
