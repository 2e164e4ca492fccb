"""Worded answers: each scale is listed from its lowest point to its highest."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.survey.support import AGREE, NAN, assert_scores, column_of, from_columns

SCALES = """
Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree
Disagree strongly|Disagree a little|Agree a little|Agree strongly
Completely disagree|Mostly disagree|Slightly disagree|Slightly agree|Mostly agree|Completely agree
Strongly disagree|Tend to disagree|Undecided|Tend to agree|Strongly agree
Strongly disagree|Disagree|Neither agree or disagree|Somewhat agree|Strongly agree
Do not agree at all|Do not agree|Agree|Fully agree
Disagree|Neutral|Agree
Extremely dissatisfied|Very dissatisfied|Somewhat dissatisfied|Neither|Somewhat satisfied|Very satisfied|Extremely satisfied
Extremely dissatisfied|Moderately dissatisfied|Slightly dissatisfied|Neither satisfied nor dissatisfied|Slightly satisfied|Moderately satisfied|Extremely satisfied
Very unsatisfied|Unsatisfied|OK|Satisfied|Very satisfied
Not at all satisfied|Not very satisfied|Fairly satisfied|Very satisfied
Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Completely satisfied
Not at all important|Slightly important|Moderately important|Very important|Extremely important
Not important|Slightly important|Moderately important|Important|Very important
Unimportant|Slightly important|Moderately important|Important|Very important
Not at all important|Not so important|Somewhat important|Very important|Essential
Not at all helpful|Not so helpful|Somewhat helpful|Very helpful|Extremely helpful
Very unfair|Unfair|Neither fair nor unfair|Fair|Very fair
Very unreliable|Somewhat unreliable|Somewhat reliable|Very reliable
Not at all|A little|Somewhat|Quite a bit|Very much
None at all|A little|A moderate amount|A lot|A great deal
Not at all difficult|Slightly difficult|Moderately difficult|Very difficult|Extremely difficult
Very difficult|Difficult|Neither easy nor difficult|Easy|Very easy
Very unlikely|Unlikely|Neutral|Likely|Very likely
Not at all likely to recommend|Not very likely to recommend|Somewhat likely to recommend|Very likely to recommend
Definitely not|Probably not|Might or might not|Probably yes|Definitely yes
I would definitely not buy it|I would probably not buy it|I am not sure whether I would buy it or not|I would probably buy it|I would definitely buy it
No, definitely not|No, probably not|Yes, probably|Yes, definitely
No|Maybe|Yes
Very unfavourable|Somewhat unfavourable|Somewhat favourable|Very favourable
Hate|Dislike|Neither like nor dislike|Like|Love
Dislike a great deal|Dislike somewhat|Neither like nor dislike|Like somewhat|Like a great deal
Much worse than expected|Worse than expected|About as expected|Better than expected|Much better than expected
Poor|Fair|Good|Very good|Excellent
Poor|Fair|Good|Excellent
Poor|Fair|Average|Good|Excellent
Terrible|Poor|Average|Good|Excellent
Very poor|Poor|Neither good nor poor|Good|Very good
Very bad|Fairly bad|Neither good nor bad|Fairly good|Very good
Extremely bad|Somewhat bad|Neither good nor bad|Somewhat good|Extremely good
Poor|Below average|Average|Above average|Excellent
Very low|Low|Medium|High|Very high
Never|Rarely|Sometimes|Often|Always
Never|Sometimes|About half the time|Most of the time|Always
Never|Rarely|Occasionally|Sometimes|Frequently|Usually|Every time
Never|Monthly|Weekly|Daily
Stimme überhaupt nicht zu|Stimme nicht zu|Weder noch|Stimme zu|Stimme voll und ganz zu
Trifft gar nicht zu|Trifft eher nicht zu|Teils, teils|Trifft eher zu|Trifft völlig zu
Trifft nicht zu|Trifft eher nicht zu|Trifft eher zu|Trifft zu
Trifft nicht zu|Trifft eher nicht zu|Teils/teils|Trifft eher zu|Trifft voll zu
Lehne stark ab|Lehne ab|Neutral|Stimme zu|Stimme stark zu
Lehne völlig ab|Lehne weitgehend ab|Stimme weitgehend zu|Stimme völlig zu
Unzufrieden|Weniger zufrieden|Zufrieden|Sehr zufrieden|Vollkommen zufrieden
Sehr unwahrscheinlich|Eher unwahrscheinlich|Eher wahrscheinlich|Sehr wahrscheinlich
Bestimmt nicht|Wahrscheinlich nicht|Vielleicht|Wahrscheinlich|Ganz sicher
Gar nicht wichtig|Weniger wichtig|Wichtig|Sehr wichtig
Mangelhaft|Ausreichend|Befriedigend|Gut|Sehr gut
Sehr schlecht|Eher schlecht|Mittelmäßig|Eher gut|Sehr gut
Nie|Selten|Manchmal|Häufig|Immer
Pas du tout d'accord|Pas d'accord|Neutre|D'accord|Tout à fait d'accord
Tout à fait en désaccord|Plutôt en désaccord|Plutôt d’accord|Tout à fait d’accord
Pas du tout satisfait(e)|Peu satisfait(e)|Assez satisfait(e)|Très satisfait(e)
Très insatisfaite|Insatisfaite|Moyennement satisfaite|Satisfaite|Très satisfaite
Certainement pas|Probablement pas|Probablement|Certainement
Très mauvais|Mauvais|Moyen|Bon|Très bon
Très difficile|Assez difficile|Assez facile|Très facile
Jamais|Rarement|Parfois|Souvent|Toujours
Muy en desacuerdo|Algo en desacuerdo|Indiferente|Algo de acuerdo|Muy de acuerdo
Nada satisfecho/a|Poco satisfecho/a|Bastante satisfecho/a|Muy satisfecho/a
Nada importante|Poco importante|Algo importante|Bastante importante|Muy importante
Muy poco probable|Poco probable|Neutral|Probable|Muy probable
Muy malo|Malo|Regular|Bueno|Muy bueno
Nunca|Casi nunca|A veces|Casi siempre|Siempre
Discordo totalmente|Discordo parcialmente|Não concordo nem discordo|Concordo parcialmente|Concordo totalmente
Muito insatisfeito|Insatisfeito|Indiferente|Satisfeito|Muito satisfeito
Péssimo|Ruim|Regular|Bom|Ótimo
Nada provável|Pouco provável|Provável|Muito provável
Nunca|Raramente|Às vezes|Frequentemente|Sempre
Completamente in disaccordo|In disaccordo|Né d'accordo né in disaccordo|D'accordo|Completamente d'accordo
Per niente soddisfatto|Poco soddisfatto|Abbastanza soddisfatto|Molto soddisfatto
Per nulla|Poco|Abbastanza|Molto|Moltissimo
Pessimo|Scarso|Sufficiente|Buono|Ottimo
Mai|Raramente|Qualche volta|Spesso|Sempre
Helemaal mee oneens|Mee oneens|Niet mee eens, niet mee oneens|Mee eens|Helemaal mee eens
Helemaal niet mee eens|Niet mee eens|Neutraal|Mee eens|Helemaal mee eens
Zeer ontevreden|Ontevreden|Noch tevreden noch ontevreden|Tevreden|Zeer tevreden
Zeker niet|Waarschijnlijk niet|Misschien|Waarschijnlijk wel|Zeker wel
Slecht|Matig|Redelijk|Goed|Uitstekend
Nooit|Zelden|Soms|Vaak|Altijd
"""  # noqa: E501
SCALES = [line.split("|") for line in SCALES.strip().splitlines()]


@pytest.mark.parametrize("points", SCALES, ids="|".join)
def test_scale_is_scored_in_its_order(points):
    column = column_of(points[::-1] * 3)
    assert column.kind == "scale"
    assert_scores(column, list(range(len(points), 0, -1)) * 3)
    assert column.scale == (1, len(points))
    assert column.groups()[1] == tuple(points)


@given(st.sampled_from(SCALES), st.data())
@settings(derandomize=True, max_examples=150, deadline=None)
def test_a_point_that_only_the_battery_chose_keeps_its_place(points, data):
    unchosen = data.draw(st.integers(0, len(points) - 1))
    chosen = [i if i != unchosen else (i + 1) % len(points) for i in range(len(points))]
    survey = from_columns(q_1=[points[i] for i in chosen], q_2=points)
    assert_scores(survey["q_1"], np.array(chosen) + 1)
    assert survey["q_1"].scale == (1, len(points))


@given(st.sampled_from(SCALES), st.sampled_from([str.upper, str.lower, str.title]))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_case_accents_and_spacing_do_not_matter(points, case):
    unaccented = [
        unicodedata.normalize("NFD", p).encode("ascii", "ignore").decode() for p in points
    ]
    retyped = [f" {case(point).replace(' ', '  ')}\u00a0" for point in points]
    both = retyped + [
        u if u.isalpha() and "ß" not in p else p for u, p in zip(unaccented, points, strict=True)
    ]
    assert_scores(column_of(both), list(range(1, len(points) + 1)) * 2)


@pytest.mark.parametrize(
    ("answers", "scores"),
    [
        ("Strongly disagree|Neutral|Agree|Strongly agree", [1, 3, 4, 5]),
        ("Neutral|Agree|Strongly agree", [3, 4, 5]),
        ("Somewhat agree|Strongly agree", [3, 4]),
        ("Poor|Good|Very good|Excellent", [1, 3, 4, 5]),
        ("Never|Rarely|Often|Always", [1, 2, 4, 5]),
        (
            "Not at all important|Slightly important|Very important|Extremely important",
            [1, 2, 4, 5],
        ),
        ("No|Yes|Not sure", [0, 1, NAN]),
        ("Nein|Ja|Weiß nicht / keine Angabe", [0, 1, NAN]),
        ("FALSE|TRUE", [0, 1]),
        ("No, disagree|Yes, agree", [0, 1]),
        ("Does not apply at all|Does not apply|Applies|Fully applies|N/A", [1, 2, 3, 4, NAN]),
        ("Trifft nicht zu|Teils/teils|Trifft zu|Nicht zutreffend", [1, 2, 3, NAN]),
        ("Disagree|Neutral / No opinion|Agree|(DO NOT READ) Don't know", [1, 2, 3, NAN]),
        ("Disagree / En desacuerdo|Neutral / Neutral|Agree / De acuerdo", [1, 2, 3]),
        ("a) <b>Satisfied</b>|b) Neutral|c) Dissatisfied", [3, 2, 1]),
        ("Very poor value|Poor value|Average value|Good value|Excellent value", [1, 2, 3, 4, 5]),
        ("Unchecked|Checked", [0, 1]),
        ("N|Y", [0, 1]),
        ("Not at all|Slightly|Neutral|Moderately|Very", [1, 2, 3, 4, 5]),
        ("Stimmt nicht|Stimmt wenig|Stimmt mittelmäßig|Stimmt ziemlich|Stimmt sehr", range(1, 6)),
        ("Disagree|Stimme nicht zu|Neutral|De acuerdo|Agree", [1, 1, 2, 3, 3]),
    ],
)
def test_scores_of_one_column_alone(answers, scores):
    assert_scores(column_of(answers.split("|")), scores)


@pytest.mark.parametrize(
    "answer",
    [
        *("Don’t know", "I don't know", "DK/NA", "N/A", "Don't know or not applicable", "Refused"),
        *("Prefer not to say", "Have not used this service", "k. A.", "NSP", "Je ne sais pas"),
        *("NS/NC", "Não sei", "Non so", "n.v.t.", "#N/A", "#DIV/0!", "-", "-99", "99"),
    ],
)
def test_no_answer_is_missing(answer):
    assert_scores(column_of([*AGREE, answer, answer]), [1, 2, 3, 4, 5, NAN, NAN])


@pytest.mark.parametrize(
    "answers",
    [
        "Male|Female",
        "Bronze|Silver|Gold",
        "Very cheap|Cheap|Expensive|Very expensive",
        "Quite satisfied|Fairly satisfied|Very satisfied",
        "Strongly disagree|Disagree|It's complicated|Agree|Strongly agree",
        "Yes, online|Yes, by phone|No",
        "Wave 1|Wave 2|Wave 10",
        "18-24|25-34|35 or more|Under 18",
        "1. North|2. South|3. West",
        "High school|College|None",
        "EMEA|APAC|NA",
        "Europe|Asia|NA",
        "EU|NA|Other",
        "NO|SE|DK|FI",
    ],
)
def test_unknown_order_is_never_guessed(answers):
    column = column_of(answers.split("|") * 20)
    assert column.kind == "category"
    assert sorted(column.groups()[1]) == sorted(answers.split("|"))


def test_sides_that_are_no_mirror_images_leave_no_gaps():
    points = [
        f"Stimme {how} zu" for how in ("gar nicht", "wenig", "mittelmäßig", "ziemlich", "sehr")
    ]
    assert_scores(column_of(points * 20), [1, 2, 3, 4, 5] * 20)


@pytest.mark.parametrize(("excellent", "top"), [(1, 6), (60, 5)])
def test_a_rare_point_next_door_was_on_offer_here_too(excellent, top):
    usual = ["Very poor", "Poor", "Fair", "Good", "Very good"] * 60
    staff = ["Excellent"] * excellent + usual[excellent:]
    survey = from_columns(staff=staff, price=usual, speed=usual)
    assert [survey[name].scale for name in survey.names] == [(1, 6), (1, top), (1, top)]


@pytest.mark.parametrize("form", ["{} ({})", "{} - {}"])
def test_a_number_beside_its_band_is_the_answer(form):
    bands = ["Detractor"] * 7 + ["Passive"] * 2 + ["Promoter"] * 2
    assert_scores(column_of([form.format(*pair) for pair in enumerate(bands)]), range(11))


def test_a_typo_is_read_as_its_point_and_a_stray_as_missing():
    column = column_of([*AGREE * 40, "Strongly agre", "see email"])
    assert_scores(column, [1, 2, 3, 4, 5] * 40 + [5, NAN])
    assert [answer.count for answer in column.answers()] == [40, 40, 40, 40, 41, 1]
    assert "answer: 1 answer of see email treated as missing" in column.notes


def test_a_forced_choice_beside_a_five_point_scale_keeps_four_points():
    four = [AGREE[i] for i in (0, 1, 3, 4, 4)]
    survey = from_columns(staff=four, price=four, range=AGREE)
    assert_scores(survey["price"], [1, 2, 3, 4, 4])
