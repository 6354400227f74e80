import inspect
import typing

import blockroute


def test_every_public_call_has_hints_that_resolve_at_run_time():
    items = [getattr(blockroute, name) for name in blockroute.__all__]
    methods = [it for item in items if inspect.isclass(item) for it in vars(item).values()]
    calls = [it for it in items + methods if inspect.isfunction(it)]
    hints = {call.__qualname__: typing.get_type_hints(call) for call in calls}
    assert hints["route"]["return"] is blockroute.Routing
