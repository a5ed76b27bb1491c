"""Replacing a file and taking turns at it, among failures, kills and other writers."""

import errno
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rollwise_tables import locked, locks, replacing

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix's modes and locks")
LOCK = ".game.txt.lock.unfinished"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.txt").write_bytes(b"old")
    return tmp_path / "game.txt"


def save(path, content=b"new"):
    with replacing(path) as file:
        file.write(content)


def give_up():
    raise TimeoutError


@pytest.fixture(params=["local", "NFS"])
def any_drive(request, monkeypatch):
    """NFS makes a lock into one on bytes, for which flock(2) wants the file open for writing."""
    fcntl = pytest.importorskip("fcntl")
    flock = fcntl.flock

    def as_on_nfs(file, how):
        if how & fcntl.LOCK_EX and fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
            raise OSError(errno.EBADF, "Bad file descriptor")
        flock(file, how)

    if request.param == "NFS":
        monkeypatch.setattr(fcntl, "flock", as_on_nfs)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path):
    with pytest.raises(OSError, match="full"), replacing(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "full")
    assert (os.listdir(path.parent), path.read_bytes()) == ([path.name], b"old")


@on_unix
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_save_keeps_the_mode_and_the_owner(path, mode):
    path.chmod(mode)
    if os.getuid() == 0:
        os.chown(path, 1234, 5678)
    before = path.stat()
    with replacing(path) as file:
        assert not os.stat(file.name).st_mode & 0o077 & ~mode
    after = path.stat()
    assert stat.S_IMODE(after.st_mode) == mode
    assert (after.st_uid, after.st_gid) == (before.st_uid, before.st_gid)


@on_unix
def test_a_new_file_has_the_usual_mode_and_may_have_the_longest_name(path):
    save(path.with_name("n" * 255))
    assert path.with_name("n" * 255).stat().st_mode == path.stat().st_mode


def test_any_save_clears_what_a_killed_run_left_but_not_a_live_ones(path, any_drive):
    code = """if True:
        import sys
        from rollwise_tables import locked, replacing
        with locked("a"), replacing("a") as written, replacing("b") as still_empty:
            written.write(bytes(100_000))
            print(flush=True)
            sys.stdin.read()
    """
    (path.parent / ".essay.unfinished").write_text("not ours")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=path.parent, **pipes) as other:
        other.stdout.readline()
        save(path)
        assert len(os.listdir(path.parent)) == 5
        with pytest.raises(TimeoutError), locked(path.with_name("a"), give_up):
            pass
        other.kill()
    save(path)
    assert sorted(os.listdir(path.parent)) == [".essay.unfinished", path.name]


@on_unix
def test_a_file_that_is_cleared_before_its_writer_locks_it_is_made_again(path, monkeypatch):
    take = locks._take

    def too_late(file):
        monkeypatch.setattr(locks, "_take", take)
        locks.clear_abandoned(path.parent)
        return take(file)

    monkeypatch.setattr(locks, "_take", too_late)
    save(path)
    assert (os.listdir(path.parent), path.read_bytes()) == ([path.name], b"new")


def test_no_change_made_under_the_lock_is_lost(path, monkeypatch):
    monkeypatch.setattr(locks, "_PAUSE", 0.001)
    path.write_text("0")

    def add_one(_):
        with locked(path):
            save(path, b"%d" % (int(path.read_text()) + 1))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_one, range(60)))
    assert (os.listdir(path.parent), path.read_text()) == ([path.name], "60")


@pytest.mark.parametrize(("denials", "is_held"), [(3, True), (1000, False)])
def test_a_lock_that_is_denied_only_for_a_moment_is_waited_for(path, monkeypatch, denials, is_held):
    lock_file, tries = locks._lock_file, iter(range(denials))

    def as_on_windows(name):
        if next(tries, None) is not None:
            raise PermissionError
        return lock_file(name)

    monkeypatch.setattr(locks, "_PAUSE", 0.001)
    monkeypatch.setattr(locks, "_lock_file", as_on_windows)
    with locked(path, give_up):
        assert path.with_name(LOCK).exists() == is_held


@on_unix
@pytest.mark.parametrize(
    "damage",
    [
        lambda lock: lock.write_bytes(b"\xff junk"),
        lambda lock: lock.mkdir(),
        lambda lock: lock.symlink_to("nowhere"),
        lambda lock: os.mkfifo(lock),
    ],
    ids=["junk", "folder", "link", "pipe"],
)
def test_a_damaged_lock_file_stops_nothing(path, damage):
    damage(path.with_name(LOCK))
    with locked(path, give_up):
        save(path)
    assert path.read_bytes() == b"new"
    assert set(os.listdir(path.parent)) <= {path.name, LOCK}


def test_a_drive_without_locks_saves_and_clears_nothing(path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", no_locks)
    with locked(path, give_up), replacing(path) as slow:
        slow.write(b"slow")
        save(path, b"quick")
    assert path.read_bytes() == b"slow"


@on_unix
def test_a_save_is_on_the_disk_before_its_rename_and_the_rename_after_it(path, monkeypatch):
    flushed = []

    def fsync(handle):
        status = os.fstat(handle)
        what = "folder" if stat.S_ISDIR(status.st_mode) else f"{status.st_size} bytes"
        flushed.append((what, path.read_bytes()))

    monkeypatch.setattr(os, "fsync", fsync)
    with replacing(path) as file:
        file.write(b"newer")
    assert flushed == [("5 bytes", b"old"), ("folder", b"newer")]
