import json
import re


def data_of(page):
    """The documents that a page holds."""
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


def words_at(shown, span):
    """The text at a range of UTF-16 units."""
    start, end = span
    return shown["text"].encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")
