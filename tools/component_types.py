"""This module writes the classes of `treeviz/ui/widgets/component_data.py` as TypeScript types."""

import json

from msgspec import inspect

from treeviz.ui.widgets import component_data


def typescript(annotation: inspect.Type) -> str:
    """Return the TypeScript type of the JSON that a Python type is encoded as."""
    match annotation:
        case inspect.StrType():
            return "string"
        case inspect.IntType() | inspect.FloatType():
            return "number"
        case inspect.BoolType():
            return "boolean"
        case inspect.NoneType():
            return "null"
        case inspect.AnyType() | inspect.RawType():
            return "unknown"
        case inspect.LiteralType(values):
            return " | ".join(json.dumps(value) for value in values)
        case inspect.UnionType(types):
            return " | ".join(map(typescript, types))
        case inspect.CollectionType(item_type):
            return f"Array<{typescript(item_type)}>"
        case inspect.TupleType(item_types):
            return f"[{', '.join(map(typescript, item_types))}]"
        case inspect.DictType(_, value_type):
            return f"Record<string, {typescript(value_type)}>"
        case inspect.StructType(cls):
            return cls.__name__
        case _:
            raise TypeError(f"A component's data cannot hold {annotation}.")


def declarations() -> str:
    """Return a TypeScript file with an interface for each class in `component_data`."""
    lines = ["// `make lint` writes this file from treeviz/ui/widgets/component_data.py."]
    for cls in vars(component_data).values():
        if isinstance(cls, type) and issubclass(cls, component_data.ComponentData):
            struct = inspect.type_info(cls)
            assert isinstance(struct, inspect.StructType)
            fields = [f"  {field.encode_name}: {typescript(field.type)};" for field in struct.fields]
            lines += [f"export interface {cls.__name__} {{", *fields, "}"]
    return "\n".join(lines) + "\n"
