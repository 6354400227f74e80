"""Names that older Pythons lack. They are imported at run time, where `get_type_hints` looks for them."""

import sys

if sys.version_info >= (3, 11):
    from typing import Unpack
else:
    from typing_extensions import Unpack

__all__ = ["Unpack"]
