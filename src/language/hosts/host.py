"""The warm host for Python: compiles a solution once, then forks for each case."""

import atexit
import gc
import os
import struct
import sys
from types import CodeType, ModuleType

REQUESTS = 3
REPORTS = 4
SPENT = 1
LONGEST_REQUEST = 4096
LENGTH_BYTES = 4
FLUSH_FAILED = 120
HIGHEST_RECURSION_LIMIT = 2**31 - 1

# Importing these has no effect that a program could tell from importing them itself.
# `random` reseeds itself after a fork.
PRELOADED = (
    "array bisect cmath collections copy dataclasses datetime decimal enum fractions functools "
    "graphlib heapq io itertools json math operator pprint queue random re statistics string "
    "threading time typing"
)

# Signs of an object that may still print when it is freed, such as a file that was never closed.
PRINTS_WHEN_FREED = ("open", "Buffered", "TextIO", "__del__", "finally", "weakref")
REPORT = struct.Struct("<4q")


def send_report(status: int, micros: int, kibibytes: int, flags: int) -> None:
    os.write(REPORTS, REPORT.pack(status, micros, kibibytes, flags))


def preload(source: str) -> None:
    lines = " ".join([line for line in source.splitlines() if "import" in line])
    words = lines.translate(str.maketrans(",;.", "   ")).split()
    for name in set(words).intersection(PRELOADED.split()):
        __import__(name)


def has_orphans() -> bool:
    """We are a subreaper, so whatever a case left running is now our child."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def serve() -> bytes:
    """Forks for each request, and returns that request in the child."""
    send_report(0, 0, 0, 0)
    while True:
        request = os.read(REQUESTS, LONGEST_REQUEST)
        if not request:
            os._exit(0)
        child = os.fork()
        if child == 0:
            os.closerange(REQUESTS, REPORTS + 1)
            return request
        _, status, usage = os.wait4(child, 0)
        micros = int((usage.ru_utime + usage.ru_stime) * 1e6)
        send_report(status, micros, usage.ru_maxrss, SPENT if has_orphans() else 0)


def execute(code: CodeType, namespace: "dict[str, object]") -> int:
    """Runs the solution and returns the exit code that the interpreter would give."""
    try:
        exec(code, namespace)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        return 1
    return 0


def calls_left() -> int:
    try:
        return 1 + calls_left()
    except RecursionError:
        return 1


def hide_frames(count: int) -> None:
    """Keeps the host's own frames from counting against the solution's recursion limit."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit
    set_limit(get_limit() + count)

    def set_visible_limit(limit: int) -> None:
        set_limit(limit)
        set_limit(min(limit + count, HIGHEST_RECURSION_LIMIT))

    vars(sys).update(
        getrecursionlimit=lambda: get_limit() - count, setrecursionlimit=set_visible_limit
    )


def flush() -> bool:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            if stream is not None:
                stream.flush()
        except ValueError:
            pass  # The solution closed it, or took its buffer.
        except (OSError, AttributeError):
            return False
    return True


def finish(status: int, namespace: "dict[str, object]", must_free: bool) -> None:
    """Does the part of CPython's shutdown that a program can see, and skips the rest."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not flush():
        status = FLUSH_FAILED
    if must_free:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        namespace.clear()
        gc.collect()
        flush()
    os._exit(status)


def main() -> None:
    del os.environ["COUNTEREX_HOST"]
    path = sys.argv[1]
    sys.path[0] = os.path.dirname(path)
    with open(path, encoding="utf-8") as file:
        source = file.read()
    code = compile(source, path, "exec")
    preload(source)
    must_free = any(word in source for word in PRINTS_WHEN_FREED)
    solution = ModuleType("__main__")
    namespace = vars(solution)
    namespace.update(__file__=path, __builtins__=sys.modules["builtins"])
    sys.modules["counterex_host"], sys.modules["__main__"] = sys.modules["__main__"], solution
    sys.argv = [path]
    is_cpython = sys.implementation.name == "cpython"
    if is_cpython:
        # What `exec` itself takes differs between versions, so it is measured.
        probe: dict[str, object] = {"calls_left": calls_left}
        execute(compile("left = calls_left()", "probe", "exec"), probe)
        hide_frames(sys.getrecursionlimit() - 1 - int(str(probe["left"])))
        # Otherwise each case's collections would visit, and so copy, the host's every object.
        gc.freeze()

    request = serve()
    if len(request) > LENGTH_BYTES:
        sys.argv += os.fsdecode(request[LENGTH_BYTES:-1]).split("\0")
    status = execute(code, namespace)
    if is_cpython:
        finish(status, namespace, must_free)
    sys.exit(status)


main()
