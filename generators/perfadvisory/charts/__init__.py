"""Charts: chosen from findings, described once, laid out once, and written in each format."""

from perfadvisory.charts.choice import choose
from perfadvisory.charts.description import Chart
from perfadvisory.charts.embed import Notice, embed_page, oembed
from perfadvisory.charts.preview import card
from perfadvisory.charts.rendering import Rendered, render
from perfadvisory.charts.topic import TopicEntry, topic_chart, topic_entries

__all__ = [
    "Chart",
    "Notice",
    "Rendered",
    "TopicEntry",
    "card",
    "choose",
    "embed_page",
    "oembed",
    "render",
    "topic_chart",
    "topic_entries",
]
