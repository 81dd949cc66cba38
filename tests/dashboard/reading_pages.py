"""What an AppTest shows, in a form that tests can check."""

import json
from html.parser import HTMLParser


class Html(HTMLParser):
    """A page's text, tags and attributes, as a browser would read them."""

    def __init__(self, source):
        super().__init__()
        self.text, self.elements = "", []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def with_class(self, name):
        return [attributes for _, attributes in self.elements if name in attributes.get("class", "").split()]

    @property
    def links(self):
        return [attributes["href"] for tag, attributes in self.elements if tag == "a" and "href" in attributes]


def shown_html(app):
    parts = (json.loads(element.proto.json) for element in app.get("bidi_component"))
    return Html("".join(part.get("html", "") for part in parts))


def charts(app):
    return [json.loads(element.proto.spec) for element in app.get("plotly_chart")]


def bars(chart, name):
    """The lengths of a named row of bars, by class."""
    (trace,) = (trace for trace in chart["data"] if trace.get("name") == name)
    return dict(zip(trace.get("customdata") or chart["layout"]["yaxis"]["ticktext"], trace["x"], strict=True))
