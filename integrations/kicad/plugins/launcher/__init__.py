"""Runs `blockroute route` on a copy of a board. It needs nothing of KiCad, so both kinds of plugin share it."""
