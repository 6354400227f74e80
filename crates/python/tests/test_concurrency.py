import multiprocessing
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import blockroute
import pytest


def endless():
    """Far more nets than fit, which the best effort works on for minutes."""
    pins = [
        {"x": 3 * (cell % 300), "y": 3 * (cell // 300)}
        for cell in random.Random(1).sample(range(90_000), 20_000)
    ]
    nets = [{"id": str(net), "terminals": pins[2 * net : 2 * net + 2]} for net in range(10_000)]
    return {"board": {"width": 900, "height": 900}, "nets": nets}


@pytest.mark.parametrize("call", [blockroute.route, blockroute.Editor])
def test_ctrl_c_stops_a_run(call, pair):
    problem = endless()
    # A job that a shell starts in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread runs only because the GIL is released.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call(problem, effort="best")
    assert blockroute.route(pair).is_complete


def test_a_time_limit_gives_a_legal_routing():
    problem = endless()
    routing = blockroute.route(problem, time_limit=0.1)
    assert routing.stats["stopped"]
    assert blockroute.verify(problem, routing)


def test_threads_may_share_an_editor(pair):
    editor = blockroute.Editor(pair)

    def step(row):
        editor.move_block("ram", 20, row % 16)
        editor.reroute()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(step, range(100)))
    assert editor.routing().is_complete


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_can_route(computer):
    expected = blockroute.route(computer)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(blockroute.route, [computer]).get(timeout=60) == expected
