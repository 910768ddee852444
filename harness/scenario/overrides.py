"""`--set KEY=VALUE`, where KEY is a dotted path such as `generators.artcoder.eta`."""

import re
from typing import Any

from harness.capture.settings import Capture
from harness.errors import InputError, suggestion
from harness.yaml_source import Source, Where

_METHOD_LISTS = ("generators", "decoders", "localizers", "datasets")


def parse_override(override: str) -> tuple[str, Any]:
    key, equals, text = override.partition("=")
    if not (equals and key.strip()):
        raise InputError(f"--set {override}: expected KEY=VALUE, such as trials=20")
    # Only a list, a mapping or a quoted text is YAML: in other text, "#" and ": " are just characters.
    is_yaml = text.lstrip().startswith(("[", "{", '"', "'")) or not any(c in text for c in "#:%&*!@`|>")
    return key.strip(), Source.parse(text, f"--set {key}").data if is_yaml else text


def apply_override(source: Source, override: str) -> None:
    key, value = parse_override(override)
    steps = re.split(r"\.(?!py:)", key)
    if steps[0] == "decoders" and steps[1:] and "decoders" not in source.data:
        from harness.scenario.scan import ScanFile  # check and generate load this file, and need no scenario

        source.data["decoders"] = list(ScanFile.model_fields["decoders"].default)
    if steps[0] in Capture.model_fields and "localizers" not in source.data:
        steps.insert(0, "grid" if isinstance(value, list) else "capture")
    is_newly_swept = steps[0] == "grid" and repr(steps[-1]) not in repr(source.data.get("grid"))
    if is_newly_swept and len(steps) == 2 and isinstance(fixed := source.data.get("capture"), dict):
        fixed.pop(steps[1], None)
    try:
        changed = _assign(source.data, steps, value, ())
    except InputError as error:
        raise InputError(f"--set {override}: {error}") from None
    for where in changed:
        source.places = {path: place for path, place in source.places.items() if path[: len(where)] != where}
        source.places[where] = f"--set {override}"


def _assign(holder: Any, steps: list[str], value: Any, where: Where) -> list[Where]:
    """Set the value below `holder`, and return every place that changed."""
    if isinstance(holder, list):
        return _assign_in_list(holder, steps, value, where)
    step, *rest = steps
    if not rest:
        holder[step] = value
        return [(*where, step)]
    is_new = holder.get(step) is None
    if is_new:
        holder[step] = {}
    elif not isinstance(holder[step], dict | list):
        raise InputError(f"{step} is a single value, with no {rest[0]!r} in it")
    changed = _assign(holder[step], rest, value, (*where, step))
    return [(*where, step)] if is_new else changed


def _assign_in_list(items: list[Any], steps: list[str], value: Any, where: Where) -> list[Where]:
    """A step is a position, or a key that is then set in every item that has it."""
    step, *rest = steps
    if where[-1] in _METHOD_LISTS:  # `- plain` is short for `- plain: {}`
        items[:] = [{item: None} if isinstance(item, str) else item for item in items]
    if step.isdecimal():
        index = int(step)
        if index >= len(items):
            raise InputError(f"{where[-1]} has {len(items)} entries, counted from 0")
        if not rest:
            items[index] = value
            return [(*where, index)]
        if not isinstance(items[index], dict | list):
            raise InputError(f"entry {index} of {where[-1]} is a single value")
        return _assign(items[index], rest, value, (*where, index))
    mappings = {index: item for index, item in enumerate(items) if isinstance(item, dict)}
    chosen = [index for index, item in mappings.items() if step in item]
    if where == ("grid",):  # the parts that sweep it, or else all of them
        chosen = [index for index in chosen if isinstance(items[index][step], list)] or list(mappings)
    elif where == ("designs",):
        chosen = list(mappings)
    if not chosen:
        names = dict.fromkeys(name for item in mappings.values() for name in item)
        raise InputError(f"{where[-1]} has no {step!r}{suggestion(step, names)}")
    return [place for index in chosen for place in _assign(items[index], steps, value, (*where, index))]
