"""Self-contained HTML pages."""

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


class Highlight(NamedTuple):
    start: int
    end: int
    css_class: str


def render_template(package: str, template: str, **values: Any) -> str:
    """Render a file in the `templates` directory of `package`, with autoescaping."""
    return _create_environment(package).get_template(template).render(values)


def highlight_text(text: str, highlights: list[Highlight]) -> Markup:
    """Return `text` as HTML. Highlights may overlap. An empty one marks a deletion."""
    boundaries = sorted({0, len(text), *(offset for start, end, _ in highlights for offset in (start, end))})
    deletions, fragments = {start for start, end, _ in highlights if start == end}, list[str]()
    for first, last in pairwise([*boundaries, len(text)]):
        classes = " ".join(sorted({css_class for start, end, css_class in highlights if start <= first < end}))
        fragments.append(Markup('<span class="gap"></span>' * (first in deletions)))
        fragments.append(
            Markup('<mark class="{}">{}</mark>').format(classes, text[first:last]) if classes else text[first:last]
        )
    return Markup().join(fragments)


@cache
def _create_environment(package: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("absa_corpora.reporting")])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
