"""Why some feeds don't give their expected values. They count as exceptions all the same."""

from pathlib import Path

_REASONS = {
    "entry_category_term*.xml": "A category's label is kept in place of its term.",
    "atom10/entry_content_base64*.xml": "Content of type application/octet-stream is not text.",
    "http_*_base_content_location.xml": "Needs a Content-Location header, which is not followed.",
    "headers_content_location-*.xml": "Needs a Content-Location header, which is not followed.",
    "http_content_language.xml": "Needs a Content-Language header; the text tells the language.",
    "http_entry_id_base_docuri.xml": "An id is kept as written, so that it outlasts a feed's move.",
    "tag_in_attr.xml": "The title is an image whose attribute holds a tag, and stays as text.",
    "*svg*.xml": "The words are inside a drawing, which is no part of an article's text.",
    "jn-2018-iso8859.rss": "The outlet's own address is kept in place of FeedBurner's redirect.",
    "ScriptingNews.json": "RSS spelt in JSON, which is not JSON Feed.",
    "authors.json": "Its items have neither a title nor a text.",
    "sitemap.txt*": "A list of bare addresses, without headlines or dates, is no news sitemap.",
}


def reason_for(file: Path) -> str:
    return next((reason for pattern, reason in _REASONS.items() if file.match(pattern)), "")
