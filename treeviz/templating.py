"""The HTML pages of treeviz are Jinja2 templates in `templates/`, which escape every value unless it is `Markup`."""

from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

ENVIRONMENT = Environment(
    loader=PackageLoader("treeviz"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,  # or every use of a template would ask the disk whether it has changed
)


def render(template: str, **values: object) -> Markup:
    """Fill a template, and return HTML that another template will not escape again."""
    return Markup(ENVIRONMENT.get_template(template).render(values))


def as_json(data: object) -> bytes:
    """Encode a script's data as JSON. They may hold NumPy's arrays and numbers."""
    return msgspec.json.encode(data, enc_hook=lambda numbers: numbers.tolist())


def macros(template: str) -> Any:
    """Return an object that has a template's macros as attributes. Each is a function that returns `Markup`."""
    return ENVIRONMENT.get_template(template).module
