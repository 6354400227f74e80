import os
import subprocess
import threading

import blockroute
import pytest


@pytest.fixture
def blinker(root):
    return root / "examples/blinker.dsn"


def test_a_design_gives_the_command_lines_session(root, blinker):
    program = os.environ.get("BLOCKROUTE", root / "target/debug/blockroute")
    expected = subprocess.run([program, "route", blinker], capture_output=True, text=True, check=True).stdout
    for design in (blinker, blinker.read_text(), blinker.read_bytes()):
        routed = blockroute.route_dsn(design)
        assert routed.is_complete
        assert routed.session == expected
    assert routed.layers == ["F.Cu", "B.Cu"]
    assert 'data-layer="B.Cu"' in routed.svg


def test_options_choose_the_nets(blinker):
    routed = blockroute.route_dsn(blinker, nets=["CLOCK"], effort="draft", min_width=None)
    assert routed.summary["connections"] == 1
    assert routed.session.count("(net ") == 1


def test_progress_comes_on_the_callers_thread(blinker):
    seen = []
    blockroute.route_dsn(blinker, progress=lambda step: seen.append((step["nets"], threading.get_ident())))
    assert set(seen) == {(14, threading.get_ident())}


def test_a_cancel_gives_a_result_that_says_so(blinker):
    cancel = threading.Event()
    cancel.set()
    routed = blockroute.route_dsn(blinker, cancel=cancel)
    assert routed.stats["stopped"]
    assert {each["cause"]["kind"] for each in routed.open} == {"stopped"}


def test_an_exception_in_progress_ends_the_call(blinker):
    with pytest.raises(ZeroDivisionError):
        blockroute.route_dsn(blinker, progress=lambda _: 1 / 0)


def test_bad_input_says_what_and_where(blinker):
    with pytest.raises(blockroute.Error, match="line 2, column 2"):
        blockroute.route_dsn("(pcb a\n (structure")
    with pytest.raises(blockroute.Error, match='no net "X"'):
        blockroute.route_dsn(blinker, skip_nets=["X"])
    with pytest.raises(blockroute.Error, match="widht"):
        blockroute.route_dsn(blinker, widht=1)


def test_a_session_is_checked_and_drawn(blinker):
    routed = blockroute.route_dsn(blinker)
    assert blockroute.verify_dsn(blinker, routed).is_clean
    assert "<title>CLOCK</title>" in blockroute.draw_dsn(blinker, routed.session)
    report = blockroute.verify_dsn(blinker, routed, edge_clearance=5)
    assert not report
    assert "edge" in report.violations[0]["message"]
    assert len(blockroute.verify_dsn(blinker).open) == routed.summary["connections"]
    with pytest.raises(blockroute.Error, match="session: line 1"):
        blockroute.verify_dsn(blinker, "(session")


def test_a_kicad_project_gives_the_command_lines_board(root):
    board = root / "examples/blinker.kicad_pcb"
    program = os.environ.get("BLOCKROUTE", root / "target/debug/blockroute")
    expected = subprocess.run([program, "route", board], capture_output=True, text=True, check=True).stdout
    routed = blockroute.route_kicad(board)
    assert (routed.board, routed.is_complete, routed.warnings) == (expected, True, [])
    assert blockroute.verify_kicad(board, routed).is_clean
    assert "<title>CLOCK</title>" in blockroute.draw_kicad(board, routed)
    assert "no .kicad_pro" in blockroute.route_kicad(board.read_text(), effort="draft").warnings[0]


def test_a_kicad_rule_that_cannot_be_evaluated_is_named_or_skipped(root):
    board, rules = root / "examples/blinker.kicad_pcb", "(rule odd (constraint track_angle (min 135)))"
    with pytest.raises(blockroute.Error, match=r'kicad_dru: line 1.*"odd"'):
        blockroute.route_kicad(board, rules=rules)
    assert "skipped" in blockroute.route_kicad(board, rules=rules, skip_rules=["odd"]).warnings[0]
