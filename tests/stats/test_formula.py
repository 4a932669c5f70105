import contextlib

import formulaic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vicinage.errors import InvalidInput, TooLarge
from vicinage.stats.formula import MAX_TERMS, parse_formula


def parse(text):
    return parse_formula(text, {"log", "I"})


def spelled(terms):
    return [":".join(map(str, term)) for term in terms]


names = st.sampled_from("abcde")
formulas = st.recursive(
    names,
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from("+*:"), inner).map(" ".join),
        st.builds("({})".format, inner),
        st.builds("(({}) / {})".format, inner, names),
        st.builds("(({} + f) ^ 2 - {})".format, inner, names),
    ),
    max_leaves=8,
)


@given(formulas)
def test_expansion_matches_formulaic(text):
    theirs = {frozenset(map(str, term.factors)) for term in formulaic.Formula(text)}
    assert {frozenset(map(str, term)) for term in parse(text).terms} == theirs - {frozenset("1")}


def test_response_groups_and_odd_names():
    formula = parse("vote ~ 0 + `Q1.2 a` + I(-x^2 / (y - 1)) + (a*b || state/cd) + (0 + c | g)")
    assert (formula.response, formula.intercept) == ("vote", False)
    assert spelled(formula.terms) == ["Q1.2 a", "I((0 - (x ^ 2)) / (y - 1))"]
    assert [(v.intercept, spelled(v.terms), v.group, v.correlated) for v in formula.varying] == [
        (True, ["a", "b", "a:b"], ("state",), False),
        (True, ["a", "b", "a:b"], ("state", "cd"), False),
        (False, ["c"], ("g",), True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "open('{0}', 'w')",
        "I(open('{0}', 'w'))",
        "`open`('{0}', 'w')",
        "{{open('{0}', 'w')}}",
        "log(a.to_csv('{0}'))",
        "I([open('{0}', 'w') for a in b])",
        "I(lambda: open('{0}', 'w'))",
    ],
)
def test_code_is_refused_and_not_run(text, tmp_path):
    with pytest.raises(InvalidInput):
        parse(text.format(tmp_path / "written"))
    assert not any(tmp_path.iterdir())


pieces = [*"ab10+-*/:^|~(),`'\".=<[ é", "log(", "I(", "1e999", "||", "==", "٣"]


@given(st.one_of(st.text(max_size=40), st.lists(st.sampled_from(pieces), max_size=25).map("".join)))
def test_any_text_is_parsed_or_refused(text):
    with contextlib.suppress(InvalidInput, TooLarge):
        assert len(parse(text).terms) <= MAX_TERMS


@pytest.mark.parametrize(
    "text",
    [
        "*".join(f"x{n}" for n in range(40)),
        f"({'+'.join(f'x{n}' for n in range(40))})^9",
        "(" * 1000 + "a" + ")" * 1000,
        "log(" * 500 + "a" + ")" * 500,
        f"I({'+'.join('a' * 1500)})",
        "(a*b*c*d*e*f | g/h/i/j)",
        "a+" * 5000,
    ],
    ids=range(7),
)
def test_huge_formulas_are_refused(text):
    with pytest.raises(TooLarge):
        parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a + ", "ends after 'a \\+'"),
        ("a b", "has 'b' after 'a'"),
        ("(a + b", "'\\)' should be"),
        ("exp(a)", "no function 'exp'.*I, log"),
        ("a^2", "I\\(x \\^ 2\\)"),
        ("a $ b", "'\\$' \\(character 3\\)"),
        ("(1 | log(a))", "names of columns"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InvalidInput, match=message):
        parse(text)
