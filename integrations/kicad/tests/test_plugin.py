"""Runs the packed plugin on KiCad's demo boards, and lets KiCad's own check judge.

It runs in KiCad 6 to 10. `BLOCKROUTE` names the program. `DEMOS` may list other boards to route, with commas between them.
"""

import importlib
import json
import os
import shutil
import sys
import tempfile
import unittest
import zipfile
from collections import Counter
from pathlib import Path
from unittest import mock

import judge
import pcbnew

sys.path.insert(0, str(Path(__file__).parents[1]))
import package

SHARE = Path("/usr/share/kicad")
DEMOS = os.environ.get("DEMOS", "ecc83-pp,pic_programmer").split(",")


def wiring(board):
    return {
        (t.GetStart().x, t.GetStart().y, t.GetEnd().x, t.GetEnd().y, t.GetLayer()) for t in board.GetTracks()
    }


class Plugin(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        package.build(cls.folder / "plugin.zip")
        with zipfile.ZipFile(cls.folder / "plugin.zip") as archive:
            cls.names = archive.namelist()
            archive.extractall(cls.folder)
        (cls.folder / "plugins").rename(cls.folder / "installed")
        sys.path.insert(0, str(cls.folder))
        cls.plugin = importlib.import_module("installed.autoroute")

    def demo(self, name, keeps=lambda _: False):
        source = next(SHARE.rglob(f"{name}.kicad_pcb"))
        for part in source.parent.glob(f"{name}.kicad_*"):
            shutil.copy(part, self.folder)
        board = pcbnew.LoadBoard(str(self.folder / source.name))
        for track in [track for track in board.GetTracks() if not keeps(track)]:
            board.Delete(track)
        return board

    def errors(self, board):
        copy = Path(tempfile.mkdtemp(dir=self.folder), "judged.kicad_pcb")
        self.plugin.save_copy(board, copy)
        return Counter(kind for kind, _ in judge.errors(copy) if not kind.startswith("silk"))

    def assert_finishes(self, board):
        self.assertGreater(self.plugin.refill(board), 0)
        name, result = board.GetFileName(), self.plugin.route_board(board)
        self.assertEqual((result.unconnected, self.errors(board)), (0, Counter()), result.message())
        self.assertEqual(board.GetFileName(), name)

    def test_the_archive_is_as_the_plugin_manager_wants_it(self):
        package.build(self.folder / "ipc.zip", is_ipc=True)
        with zipfile.ZipFile(self.folder / "ipc.zip") as archive:
            ipc = {name: archive.read(name) for name in archive.namelist()}
        shared = {"metadata.json", "resources/icon.png", "plugins/icon.png", "plugins/launcher/program.py"}
        self.assertLessEqual(shared | {"plugins/__init__.py"}, set(self.names))
        self.assertLessEqual(shared | {"plugins/plugin.json", "plugins/action.py"}, set(ipc))
        self.assertNotIn("plugins/__init__.py", ipc)
        try:
            import jsonschema
        except ImportError:
            self.skipTest("jsonschema is not installed")
        schema = json.loads((SHARE / "schemas/pcm.v1.schema.json").read_text())
        jsonschema.validate(json.loads((self.folder / "metadata.json").read_text()), schema)
        if judge.VERSION >= 9:
            jsonschema.validate(json.loads(ipc["metadata.json"]), schema)
            api = json.loads((SHARE / "schemas/api.v1.schema.json").read_text())
            jsonschema.validate(json.loads(ipc["plugins/plugin.json"]), api)

    def test_boards_with_their_copper_text_pass_the_check(self):
        for name in DEMOS:
            with self.subTest(name):
                self.assert_finishes(self.demo(name))

    def test_wiring_stays_and_a_finished_board_is_left_alone(self):
        board = self.demo("sonde xilinx", keeps=lambda track: track.GetNetCode() % 2)
        drawn = wiring(board)
        self.assert_finishes(board)
        routed = wiring(board)
        self.assertLess(drawn, routed)
        self.assertEqual(self.plugin.route_board(board).added, 0)
        self.assertEqual(wiring(board), routed)

    def test_only_the_selected_nets_are_routed(self):
        board = self.demo("ecc83-pp")
        part = board.FindFootprintByReference("R1")
        part.SetSelected()
        nets = self.plugin.selected_nets(board)
        self.assertEqual(set(nets), {pad.GetNetname() for pad in part.Pads()})
        self.assertGreater(self.plugin.route_board(board, nets).unconnected, 0)
        self.assertEqual({track.GetNetname() for track in board.GetTracks()}, set(nets))

    def test_rules_that_are_not_saved_yet_hold(self):
        board = self.demo("ecc83-pp")
        board.GetDesignSettings().m_TrackMinWidth = 900_000
        self.assertEqual(self.plugin.route_board(board).unconnected, 0)
        self.assertEqual(
            {track.GetWidth() for track in board.GetTracks() if track.GetClass() == "PCB_TRACK"}, {900_000}
        )

    def test_cancel_adds_nothing(self):
        board = self.demo("ecc83-pp")
        self.assertIsNone(self.plugin.route_board(board, watch=lambda _: False))
        self.assertEqual(wiring(board), set())

    def test_a_failure_gives_the_programs_message(self):
        with self.assertRaisesRegex(self.plugin.program.Failure, 'no net "nothing"'):
            self.plugin.route_board(self.demo("ecc83-pp"), ["nothing"])

    def test_the_button_offers_to_skip_a_rule_then_routes_and_reports(self):
        board, wx = self.demo("ecc83-pp"), mock.MagicMock()
        rules = Path(board.GetFileName()).with_suffix(".kicad_dru")
        rules.write_text('(version 1) (rule "odd one" (constraint track_angle (min 135)))')
        self.addCleanup(rules.unlink)
        wx.ProgressDialog().Update.return_value, wx.MessageBox.return_value = (True, False), wx.YES
        editor = mock.patch.multiple(pcbnew, GetBoard=lambda: board, Refresh=lambda: None)
        with mock.patch.dict(sys.modules, wx=wx), editor:
            importlib.import_module("installed.button").Button().Run()
        question, report = (call.args[0] for call in wx.MessageBox.call_args_list)
        self.assertIn('"odd one" cannot be evaluated', question)
        self.assertIn("Unconnected on the board: 0.", report)
