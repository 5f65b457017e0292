import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from ingest.convert import convert_apart
from ingest.options import IngestOptions
from ingest.readers.worker import apart, dismiss_idle
from kg.errors import BadInputError
from kg.progress import silent
from tests.reading import jobs
from tests.reading.files import BODY, EXPECTED, docx, paragraph, run
from tests.reading.trees import texts

LIMITS = IngestOptions()


def await_end(pids):
    """An orphan that nobody has reaped yet has ended too."""
    for _ in range(200):
        running = []
        for pid in pids.split():
            with suppress(psutil.NoSuchProcess):
                if (process := psutil.Process(int(pid))).status() != psutil.STATUS_ZOMBIE:
                    running.append(process)
        if not running:
            return
        psutil.wait_procs(running, timeout=0.1)
    pytest.fail(f"Still running: {running}")


def test_a_request_is_served_by_a_light_process_of_low_priority():
    steps = []
    with ThreadPoolExecutor() as threads:
        done = threads.submit(apart, jobs.describe, LIMITS, lambda *step: steps.append(step))
    pid, niceness, has_torch = done.result()
    assert (pid != os.getpid(), niceness >= 10, has_torch) == (True, True, False)
    assert steps == [("шаг", 1, 2)]
    assert apart(jobs.describe, LIMITS, silent)[0] == pid


def test_the_time_limit_is_named_and_ends_the_workers_programs():
    steps = []
    apart(jobs.describe, LIMITS, silent)
    with pytest.raises(BadInputError, match=r"больше 2 с.*ingest\.max_seconds"):
        apart(jobs.hang, IngestOptions(max_seconds=2), lambda step, *_: steps.append(step))
    await_end(steps[0])


def test_the_memory_limit_is_named():
    with pytest.raises(BadInputError, match=r"больше 200 МБ.*ingest\.max_memory_mb"):
        apart(jobs.hoard, IngestOptions(max_memory_mb=200), silent)


def test_a_crash_is_the_files_fault_alone(tmp_path):
    with pytest.raises(BadInputError, match=r"прервалось \(код 9\)"):
        apart(jobs.crash, LIMITS, silent)
    with pytest.raises(BadInputError, match=r"^a\.pdf: файл повреждён"):
        convert_apart(tmp_path / "a.pdf", LIMITS, data=b"404")


def test_empty_paragraphs_take_no_memory(tmp_path):
    dismiss_idle()
    file = docx("<w:p/>" * 500_000 + "".join(paragraph(run(line)) for line in BODY))
    [conversion] = convert_apart(tmp_path / "a.docx", IngestOptions(max_memory_mb=190), data=file)
    assert texts(conversion.statute) == EXPECTED


def test_the_worker_ends_with_a_killed_parent(tmp_path):
    program = (
        "from ingest.options import IngestOptions; from ingest.readers.worker import apart;"
        "from tests.reading.jobs import hang;"
        "apart(hang, IngestOptions(), lambda step, *_: print(step, flush=True))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as parent:
        pids = parent.stdout.readline()
        parent.kill()
    assert len(pids.split()) == 2
    await_end(pids)
    assert not list(tmp_path.iterdir())
