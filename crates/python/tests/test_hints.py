import inspect
import typing

import blockroute


def test_every_public_call_has_hints_that_resolve_at_run_time():
    items = [getattr(blockroute, name) for name in blockroute.__all__]
    methods = [it for item in items if inspect.isclass(item) for it in vars(item).values()]
    calls = [it for it in items + methods if inspect.isfunction(it)]
    hints = {call.__qualname__: typing.get_type_hints(call) for call in calls}
    assert hints["route"]["return"] is blockroute.Routing


def test_every_class_that_a_hint_names_is_exported():
    items = [getattr(blockroute, name) for name in blockroute.__all__]
    classes = [item for item in items if inspect.isclass(item) and not typing.get_origin(item)]
    members = [it for item in classes for name, it in vars(item).items() if not name.startswith("_")]
    owners = classes + [it for it in items + members if inspect.isfunction(it)]
    pending = [hint for owner in owners for hint in typing.get_type_hints(owner).values()]
    for hint in pending:
        pending += hint if isinstance(hint, list) else typing.get_args(hint)
    own = {it for it in pending if inspect.isclass(it) and it.__module__.startswith("blockroute")}
    assert blockroute.Progress in own
    assert {it.__name__ for it in own} <= set(blockroute.__all__)
