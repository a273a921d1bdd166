import pytest

from syllabot.text.links import has_link, mask_links


@pytest.mark.parametrize("link", ["https://example.org/a?b=1", "HTTP://EXAMPLE.ORG", "www.example.org"])
def test_a_link_is_found_and_so_is_its_mask(link):
    text = f"See {link} for more."
    assert mask_links(text) == "See (link) for more."
    assert has_link(text, written_out=True) and has_link(mask_links(text), written_out=True)


@pytest.mark.parametrize("text", ["Amazon.com sold books.", "Connect to postgresql://localhost."])
def test_what_only_looks_like_a_link_is_not_written_out(text):
    assert has_link(text) and not has_link(text, written_out=True)


def test_a_file_name_is_no_link():
    assert not has_link("Run setup.py, e.g. with Python 3.11.")
