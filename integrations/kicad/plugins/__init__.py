"""blockroute's button in KiCad's board editor."""

import pcbnew

from .button import Button

# Only the editor searches for plugins. A script has nowhere to put a button.
if pcbnew.PLUGIN_DIRECTORIES_SEARCH:
    Button().register()
