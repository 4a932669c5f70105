import re

from vicinage.studies.snippet import qualtrics_snippet
from vicinage.studies.wording import STRING_KEYS, WORDING


def test_each_language_has_every_string_with_its_placeholder():
    for strings in WORDING.values():
        assert strings.keys() == STRING_KEYS
        for key, text in strings.items():
            assert ("{count}" in text) == ("{count}" in WORDING["en"][key])


def test_the_response_id_is_the_only_piped_text_in_a_snippet():
    title = '${q://QID1/ChoiceTextEntryValue} $e{1} "></script>'
    snippet = qualtrics_snippet("https://maps.example.edu/", "wave 1", {"en": {"title": title}})
    assert snippet.link == "https://maps.example.edu/s/wave%201"
    for text in [snippet.javascript, snippet.iframe]:
        assert re.findall(r"\$e?\{[^}]*\}", text) == ["${e://Field/ResponseID}"]
        assert "</script" not in text
    assert "`" not in snippet.javascript


def test_the_fields_to_declare_are_those_that_the_snippet_writes():
    snippet = qualtrics_snippet("https://maps.example.edu", "study")
    assert set(re.findall(r'write\("(\w+)"', snippet.javascript)) == set(snippet.fields_classic)
