import signal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runners.devices.base import Job
from runners.emulator.exchange import JOURNAL, read_journal
from runners.launches import PAGE_BYTES, Conditions, FaultKind, Mark
from runners.sandbox import Ending


def replayed(rig, launch):
    [replay] = rig.replay(Job(launch, Conditions()))
    return replay


def test_a_program_runs_its_blocks_on_all_cores(rig):
    outcome, journal = rig.run(
        "allocate 1048576 fill reduce 4096 256 0 3 show 0 fill look_back 5000 64 0 1 show 4999 print 3000 1 0 1"
    )
    total, last, *printed = outcome.stdout.decode().splitlines()
    assert (int(total), int(last)) == (3 * sum(range(1 << 20)) % (1 << 32), 5000)
    assert [int(line.split()[0]) for line in printed] == list(range(3000))
    assert [(tally.kernel, tally.launches) for tally in journal.tallies] == [
        ("reduce", 3),
        ("look_back", 1),
        ("print", 1),
    ]
    assert not journal.launches and not journal.sampled


def test_the_journal_holds_copies_errors_and_faults(rig):
    outcome, journal = rig.run(
        "allocate 100 show 0 fill poke 2 4 100 2 error show 0 free copy 1 4 4 1 "
        "fail 1 1 4 1 allocate 8 copy 1 4 4 1 show 0"
    )
    assert outcome.stdout.decode().split("\n")[:-1] == [str(0xCDCDCDCD), "0", "status 4", "status 6", str(0xCDCDCDCE)]
    assert journal.errors == (("Malloc", "ErrorMemoryAllocation"),)
    assert [(copy.to_device, len(copy.data), copy.after_launches) for copy in journal.copies[:3]] == [
        (False, 4, 0),
        (True, 400, 0),
        (False, 4, 2),
    ]
    assert journal.copies[0].digest != journal.copies[2].digest
    assert [(fault.kernel, fault.kind, fault.survived) for fault in journal.faults] == [
        ("poke", FaultKind.OUT_OF_BOUNDS, True),
        ("copy", FaultKind.OUT_OF_BOUNDS, False),
        ("fail", FaultKind.CRASH, False),
    ]
    assert "of a freed buffer of 400 bytes" in journal.faults[1].message


def test_the_first_launch_the_last_and_new_shapes_are_recorded_even_if_the_program_crashes(rig):
    steps = "allocate 512 fill reduce 2 256 0 10 reduce 4 128 0 1 reduce 2 256 0 40 _ZN3cub4copyEv 1 1 0 1 crash 8"
    outcome, journal = rig.run(steps, record=True)
    assert outcome.status == 128 + signal.SIGSEGV
    assert [launch.ordinal for launch in journal.launches] == [0, 1, 10, 30, 50]
    for launch in journal.launches:
        assert launch.blocks is None
        assert rig.words(replayed(rig, launch), 1, 0) == [(launch.ordinal + 1) * sum(range(512))]


def test_a_program_that_is_stopped_leaves_its_latest_launch(rig):
    outcome, journal = rig.run("allocate 512 fill copy 2 256 512 1000000000", record=True, seconds=1)
    assert outcome.ending is Ending.TIME
    assert journal.tallies[0].launches - journal.launches[-1].ordinal in (1, 2)


def test_a_large_launch_is_recorded_in_part_and_still_runs_whole(rig):
    outcome, journal = rig.run("allocate 4194304 fill copy 16384 256 4194304 1 show 2000000", record=True)
    [launch] = journal.launches
    assert outcome.stdout == b"2000001\n"
    assert (launch.blocks[0], launch.blocks[-1]) == (0, 16383)
    assert 2 < len(launch.blocks) <= 32
    replay = replayed(rig, launch)
    assert replay.memory.addresses.tolist() == launch.memory.addresses.tolist()
    written = replay.memory.data[replay.marks & Mark.WRITTEN != 0].view("u4")
    assert written.tolist() == [block * 256 + thread + 1 for block in launch.blocks for thread in range(256)]


def test_blocks_that_a_sampled_one_waits_for_are_recorded_with_it(rig):
    outcome, journal = rig.run("allocate 2000 fill look_back 2000 512 0 1 show 1999", record=True)
    assert outcome.stdout == b"2000\n"
    assert rig.words(replayed(rig, journal.launches[0]), 2000, 0) == list(range(1, 2001))


def test_past_its_budget_a_run_is_sampled_records_new_kernels_and_ends(rig):
    steps = "allocate 8000000000 copy 15625000 256 4000000000 3 third 1 1 3 1 _ZN3cub4copyEv 9 9 0 1000000000 crash 8"
    outcome, journal = rig.run(steps, record=True, tick_budget=10_000_000)
    assert outcome.succeeded and journal.sampled
    assert [(launch.kernel, launch.ordinal, launch.after_skipped_work) for launch in journal.launches] == [
        ("copy", 0, False),
        ("copy", 1, True),
        ("copy", 2, True),
        ("third", 0, True),
    ]
    assert journal.launches[0].blocks[-1] == 15624999


def test_a_variable_is_pristine_until_something_changes_it(rig):
    _, journal = rig.run("allocate 4 fill variables 1 4 1 2", record=True)
    tables = [next(buffer for buffer in launch.buffers if buffer.symbol == "table") for launch in journal.launches]
    assert [table.pristine for table in tables] == [True, False]
    assert [rig.words(replayed(rig, launch), 4, 0) for launch in journal.launches] == [[10, 20, 30, 40], [0] * 4]


def test_a_launch_that_uses_the_heap_can_be_replayed(rig):
    _, journal = rig.run("allocate 64 scratch 1 64 1 2", record=True)
    for launch in journal.launches:
        replay = replayed(rig, launch)
        assert rig.words(replay, 64, 0) == list(range(64))
        assert not replay.marks[1:].any()


def test_a_launch_that_uses_registered_host_memory_says_why_it_cannot_be_replayed(rig):
    outcome, journal = rig.run("allocate 64 register copy 2 32 64 1 show 63", record=True)
    assert outcome.stdout == b"1\n"
    assert "host memory" in journal.launches[0].problem


@pytest.fixture(scope="module")
def journal_bytes(rig):
    outcome, _ = rig.run("allocate 4 fill error poke 2 4 4 1", record=True)
    return outcome.files[JOURNAL][: 3 * PAGE_BYTES]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(end=st.integers(0, 3 * PAGE_BYTES), place=st.integers(0, 1200), junk=st.binary(max_size=16))
def test_a_damaged_journal_gives_what_it_has(journal_bytes, end, place, junk):
    whole, cut = read_journal(journal_bytes), read_journal(journal_bytes[:end])
    assert whole.launches and whole.faults
    assert cut.copies == whole.copies[: len(cut.copies)]
    for launch in read_journal(journal_bytes[:place] + junk + journal_bytes[place + len(junk) :]).launches:
        assert launch.memory.data.shape == (len(launch.memory.addresses), PAGE_BYTES)


@pytest.mark.parametrize(("awaited", "kernels"), [(0, ["copy"]), (2, ["copy", "third"])])
def test_an_idle_sampled_run_goes_on_while_a_kernel_is_awaited(rig, awaited, kernels):
    steps = "allocate 4096 copy 1 1 1 300000 third 1 1 3 1"
    _, journal = rig.run(steps, record=True, tick_budget=1, awaited_kernels=awaited)
    assert [tally.kernel for tally in journal.tallies] == kernels
