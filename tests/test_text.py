import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifeled import LifeledError
from lifeled.files import to_text
from lifeled.patterns.read import parse_pattern

UTF = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
WESTERN = ["", "O", "3o!\n", "#N \u00d7\n3o!\n", "#N \u00a35 \u20ac3\n3o!\n", "# \u201cJ\u00fcrgen\u201d\n"]


@pytest.mark.parametrize("encoding", [*UTF, "cp1252"])
def test_short_and_odd_texts_are_not_taken_for_another_encoding(encoding):
    assert [to_text(text.encode(encoding)) for text in WESTERN] == WESTERN


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.sampled_from(UTF))
def test_any_unicode_comes_back(text, encoding):
    # With no mark, UTF-16 and UTF-32 are known by the zeros in their first characters.
    text = "# " + text if encoding.endswith(("le", "be")) else text
    assert to_text(text.encode(encoding)) == text


def test_one_accent_at_the_end_of_a_long_file_counts():
    text = "bo$2bo$3o$\n" * 10_000 + "!Caf\u00e9 \u2013"
    assert to_text(text.encode()) == to_text(text.encode("cp1252")) == text


def test_a_comment_in_an_unknown_encoding_does_not_lose_the_pattern():
    assert parse_pattern("#C \u300c\u751f\u547d\u300d\n3o!".encode("shift_jis"), "sample").width == 3


def test_utf_16_that_is_cut_short_is_refused():
    with pytest.raises(LifeledError, match="damaged text"):
        parse_pattern("3o$3o!\n".encode("utf-16")[:-1], "sample")
