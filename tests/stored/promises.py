"""What a program written against one OpenAPI description would lose under another."""

from math import inf

# Words for people, which may change freely.
PROSE = {"description", "summary", "title", "example", "examples", "tags", "x-spec-enum-id", "readOnly"}
FLOORS = ("minimum", "minLength", "minItems", "minProperties")
CEILINGS = ("maximum", "maxLength", "maxItems", "maxProperties")
UNDERSTOOD = {*FLOORS, *CEILINGS, *PROSE, "type", "format", "pattern", "enum", "nullable", "default", "items"}
UNDERSTOOD |= {"properties", "required", "additionalProperties", "writeOnly"}


def compact(part, *, names=False, prose=PROSE):
    """Without its prose. The keys of `properties` are names, and one of them may well be `title`."""
    if isinstance(part, list):
        return [compact(item, prose=prose) for item in part]
    if not isinstance(part, dict):
        return part
    kept = {key: value for key, value in part.items() if names or key not in prose}
    return {
        key: compact(value, names=key == "properties" and not names, prose=prose)
        for key, value in kept.items()
    }


def losses(old, new):
    """One line for each."""
    return sorted(set(_Comparison(old, new).routes()))


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def routes(self):
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                where = f"{method.upper()} {path}"
                if now := self.new["paths"].get(path, {}).get(method):
                    yield from self.operation(where, was, now)
                else:
                    yield f"{where}: is gone"

    def operation(self, where, was, now):
        if was.get("operationId") != now.get("operationId"):
            yield f"{where}: its operationId has changed"
        if any(way not in now.get("security", []) for way in was.get("security", [])):
            yield f"{where}: a way to sign in is gone"
        yield from self.shape(f"{where} parameters", _parameters(was), _parameters(now), sent=True)
        before, after = was.get("requestBody", {}), now.get("requestBody", {})
        if after.get("required") and not before.get("required"):
            yield f"{where} request: is now required"
        yield from self.content(f"{where} request", before, after, sent=True)
        for status, answer in was["responses"].items():
            if status in now["responses"]:
                yield from self.content(f"{where} {status}", answer, now["responses"][status], sent=False)
            elif status.startswith("2") or status == "default":
                yield f"{where} {status}: is gone"

    def content(self, where, was, now, *, sent):
        for kind, body in was.get("content", {}).items():
            if kind in now.get("content", {}):
                yield from self.shape(where, body["schema"], now["content"][kind]["schema"], sent=sent)
            else:
                yield f"{where}: {kind} is gone"

    def shape(self, where, was, now, *, sent):
        """All that could be `sent` still can. All that is answered could have been answered before."""
        before, after = _forms(was, self.old), _forms(now, self.new)
        for each in before if sent else after:
            pairs = [(each, other) for other in after] if sent else [(other, each) for other in before]
            yield from min((list(self.form(where, *pair, sent=sent)) for pair in pairs), key=len)
        if not sent and len(before) > 1:
            # A record that shrank to a receipt would pass the test above.
            for each in before:
                yield from min((list(self.form(where, each, other, sent=sent)) for other in after), key=len)

    def form(self, where, was, now, *, sent):
        narrow, wide = (was, now) if sent else (now, was)
        if "type" in wide and narrow.get("type") != wide["type"]:
            yield f"{where}: its type has changed"
            return
        if narrow.get("nullable") and not wide.get("nullable"):
            yield f"{where}: {'no longer takes' if sent else 'may now be'} null"
        for rule in ("format", "pattern"):
            if rule in wide and narrow.get(rule) != wide[rule] and wide[rule] != "int64":
                yield f"{where}: its {rule} has changed"
        for word in (was.keys() | now.keys()) - UNDERSTOOD:
            if was.get(word) != now.get(word):
                yield f"{where}: its {word} has changed"
        if sent:
            yield from _limits(where, was, now)
        yield from self.fields(where, was, now, sent=sent)
        for part in ("items", "additionalProperties"):
            before, after = (shape.get(part, True) for shape in (was, now))
            if sent and after is False and before is not False:
                yield f"{where}: takes no other keys now"
            elif False not in (before, after) and (before, after) != (True, True):
                before, after = ({} if each is True else each for each in (before, after))
                yield from self.shape(f"{where}[]", before, after, sent=sent)

    def fields(self, where, was, now, *, sent):
        before, after = (set(shape.get("required", ())) for shape in (was, now))
        for name in after - before if sent else (before - after) & now.get("properties", {}).keys():
            yield f"{where}.{name}: is now {'required' if sent else 'optional'}"
        for name, field in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self.shape(f"{where}.{name}", field, now["properties"][name], sent=sent)
            else:
                yield f"{where}.{name}: is gone"


def _limits(where, was, now):
    for limit in FLOORS:
        if now.get(limit, -inf) > was.get(limit, -inf):
            yield f"{where}: its {limit} is tighter"
    for limit in CEILINGS:
        if now.get(limit, inf) < was.get(limit, inf):
            yield f"{where}: its {limit} is tighter"
    if "enum" in now and "enum" not in was:
        yield f"{where}: now takes only listed values"
    for value in was.get("enum", ()):
        if value not in now.get("enum", [value]):
            yield f"{where}: no longer takes {value!r}"
    if "default" in was and was["default"] != now.get("default"):
        yield f"{where}: its default has changed"


def _parameters(operation):
    """As the fields of one object."""
    named = {f"{each['in']}.{each['name']}": each for each in operation.get("parameters", [])}
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _forms(shape, description):
    """Each form that a value may have, with references followed. A component's name is no promise."""
    shape = dict(shape)
    if reference := shape.pop("$ref", None):
        inner = [description["components"]["schemas"][reference.rpartition("/")[2]]]
    elif len(shape.get("allOf", ())) == 1:
        inner = shape.pop("allOf")
    else:
        inner = shape.pop("oneOf", None) or shape.pop("anyOf", None)
    return [form | shape for each in inner for form in _forms(each, description)] if inner else [shape]
