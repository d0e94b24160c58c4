from collections.abc import Iterator
from re import finditer

from hypothesis import given
from hypothesis import strategies as st

from corpusmap_pipeline.models import windows
from corpusmap_pipeline.models.spotting import Hit, Spotter

LINE = "Every message ends with this notice, which the lawyers of Halden Bank have asked for."


@given(
    st.lists(st.tuples(st.integers(1, 30), st.sampled_from([" ", "\n", "\n\n"])), max_size=80),
    st.integers(30, 120),
    st.integers(0, 60),
)
def test_each_word_is_owned_by_one_window_that_holds_it_and_fits(
    items: list[tuple[int, str]], room: int, overlap: int
) -> None:
    text = "".join("x" * size + gap for size, gap in items)
    words = [word.span() for word in finditer("x+", text)]
    cuts = list(windows.cut(text, words, [size for size, _ in items], room, overlap))
    assert all(text[each.start : each.end].count("x") <= room for each in cuts)
    for start, end in words:
        (owner,) = [each for each in cuts if start in each.owned]
        assert owner.start <= start and end <= owner.end


def spotter(pattern: str, seen: list[str]) -> Spotter:
    def read(texts: list[str]) -> Iterator[list[Hit]]:
        seen.extend(texts)
        for text in texts:
            yield [(*found.span(), "") for found in finditer(pattern, text)]

    return Spotter(lambda text: (text, windows.by_characters(text, 200)), read)


def test_a_name_is_found_once_and_whole_wherever_a_window_ends() -> None:
    texts = ["ab " * n + "Mira Abena Osei" + " cd" * 90 for n in range(150)]
    found = spotter(r"[A-Z]\w+(?: [A-Z]\w+)*", []).find(texts)
    places = [[(span.start, span.surface) for span in spans] for spans in found]
    assert places == [[(3 * n, "Mira Abena Osei")] for n in range(150)]


def test_repeated_text_is_read_once_and_named_everywhere() -> None:
    seen: list[str] = []
    text, finder = f"{LINE}\nHello\n  {LINE}\n{LINE}", spotter("Halden Bank", seen)
    found = [*finder.find([text, text]), *finder.find([text])]
    assert "".join(seen).count("lawyers") == 1
    starts = [each.start() for each in finditer("Halden", text)]
    assert [[span.start for span in spans] for spans in found] == [starts] * 3


def test_a_span_is_trimmed_to_the_name_and_a_common_noun_is_unsure() -> None:
    text = "{the Halden Bank's} {**Mira Osei of} {Oslo\n\nLeeds} {customer} {We} {42} {.NET} {東京}"
    (spans,) = spotter(r"(?<={)[^}]+", []).find([text])
    assert [span.surface for span in spans if span.is_confident] == [
        *("Halden Bank", "Mira Osei", "Oslo", "Leeds", ".NET", "東京")
    ]
    assert [span.surface for span in spans if not span.is_confident] == ["customer", "We"]
