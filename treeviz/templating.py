"""The HTML pages of treeviz are Jinja2 templates in `templates/`, which escape every value unless it is `Markup`."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

ENVIRONMENT = Environment(
    loader=PackageLoader("treeviz"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render(template: str, **values: object) -> Markup:
    """Fill a template, and return HTML that another template will not escape again."""
    return Markup(ENVIRONMENT.get_template(template).render(values))
