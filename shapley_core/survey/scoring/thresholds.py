"""Every number that scoring goes by, apart from the conventions in conventions.toml.

Each way to read a column is ranked by its surprise: the sum of what it leaves unexplained. Surprise
is a natural logarithm of odds, so a reading with 3 more is about 20 times less likely.
"""

from shapley_core.survey.language.scales import MAX_WORDINGS

CLOSE = 3.0
"""A runner-up within this much of the best reading is a question."""
CLEAR = 5.0
"""What the data must say against a reading that was not close, to make it a question."""
MOST_MARGIN, INDEPENDENT_ITEMS = 10.0, 4
"""The most that the data on a battery has to overcome, and how many items it counts as."""
OUT_OF_REACH = 16.0
"""A reading so far behind the best is forgotten."""
RULED_OUT = 40.0

# Surprises, for bare numbers.
UNCHOSEN = 0.5
"""A point of the scale that nobody chose."""
CLIFF = 1.5
"""Times the logarithm of the count, for a heap of answers beside a point that nobody chose."""
NEGATIVE_CODE, NEXT_CODE, TOUCHING, FURTHER_CODE = 1.0, 3.0, 3.0, 0.3
"""A code below zero; one next to the scale; more if no gap parts them; each further code."""
NARROW_GAP = 2.5
"""A code with only one unchosen point before it, as 9 after 1 to 7."""
COMMON_CODE, USUAL_CODE_SHARE = 12.0, 0.25
"""Times the share of answers, above the usual, that codes such as -1 or 9 take."""
SLIP, ANSWERS_PER_SLIP, FURTHER_SLIP = 5.5, 200, 1.0
"""A number that is neither a point nor a code, such as 55, once in so many answers; each other."""
CUT_TAIL, PEAK = 6.0, 1.5
"""Leaving out answers that tail off from a peak, this many times the third count, at 0 or 1."""
AMOUNT, COUNT, MOST_CLIFFS = 4.0, 1.5, 8.0
"""Whole numbers that are amounts; less if the commonest is 0 or 1; the most that gaps add."""
CODE_AMONG_AMOUNTS, OUTLIER, HEAP, LONE_NEGATIVE = 2.5, 2.0, 0.75, 1.2
"""More for a code among amounts. As an answer: for its distance, count (a power) and sign."""
UNLIKE_BATTERY, UNLIKE_NEIGHBOURS = 6.0, 2.5
"""The most for a scale that the other items, or the columns nearby, do not use."""
PAST_LABELLED_ENDS, HEADING = 6.5, 3.0
"""A scale that runs on past its two labelled ends; one at odds with its heading, as for NPS."""

# Surprises, for words.
NO_ORDER = {"stated": 16.0, "worded": 8.0, "hinted": 1.0}
"""For a category whose file states an order, whose words are a scale's, or that only might be."""
UNSTATED_ORDER, SAME_ANSWERS, MANY_SAME_ANSWERS = 6.0, 1.0, 3.5
"""An order that has to be proposed; less where one other item, or several, has the same answers."""
UNKNOWN_LABELS, FEW_KNOWN = 6.0, 7.0
"""Codes as scores: times the share of labels not known; more if under three are."""
UNKNOWN_LEFT_OUT = 4.0
UNKNOWN_END = {"alike": 0.0, "open": 2.0, "complete": 5.0, "apart": 6.5, "code": 9.0}
"""An unknown label as an end point: worded like the others, on a scale with room for it, on a
complete one, past a gap in the codes, or under a code such as 99."""
OWN_SCALE, LOPSIDED = 3.0, 7.0
"""The answers given are the whole scale, though it is no usual one, or its sides then differ."""
UNSURE_AS_MIDPOINT = -1.0
"""Taking "Not sure" as the midpoint of a scale that has no other, against leaving it out."""

# What the data can say.
TESTIMONY_ROWS, WITNESSES = 4000, 10
LINK_Z, WEAK_LINK, STRONG_LINK = 2.5, 0.25, 0.8
"""A correlation counts from so many standard errors; an order needs one of the weak size."""
TREND_ERROR, TREND_Z = 0.2, 3.0
"""Standard deviations by which a real end point may miss the trend; errors before that counts."""
ABOVE_NOISE, SECOND_ORDER = 1.5, 0.7
"""An order stands this far above noise, and the next best at most this near."""
BORNE_OUT, CONTRADICTED, OWN_STRENGTH = 0.85, 0.6, 0.1
"""The codes' order has this much of the best order's strength; or under this, and none its own."""
SHARED_ANSWERS, DIP = 0.6, 0.45
"""Items on one scale share this many answers. One this rare beside both neighbours is no point."""
FEWEST_ALONE, MOST_ALONE, RARE_ANSWER = 4, 7, 0.02
"""Answers among which the data can show one column's order; the least weight of a rare one."""
ORDER_FOUND, ENOUGH_FOR_ORDER = 5.5, 100
AGAINST, MOST = -0.15, 0.75
"""A rating runs against the others from this correlation, with this share of them."""
RATINGS_LINKED = 0.5
"""An answer to the outcome goes with higher ratings when it does so for this share of them."""

# Sizes.
MOST_POINTS, MOST_WORDINGS, MOST_NUMBERS = 11, MAX_WORDINGS, 30
"""A scale's points; distinct answers that may be spellings of them; or them, codes and slips."""
STRAY_SHARE, RARE_SHARE = 0.01, 0.05
"""Answers so few may be slips of the hand; may be absent from another item on the same scale."""
MATTERS, MATTERS_SHARE = 2, 0.005
"""Fewer bare numbers in doubt than this are not worth a question."""
BATTERY_REACH, NEIGHBOUR_REACH = 20, 6
"""How many columns to each side lend their answers, in a battery and outside one."""
FAR = 66
"""From here on, a number among ratings is a code."""
SLIDER_FILLED = 0.9
SAMPLE, MANY_ANSWERS, MANY_PHRASES, NEARLY_ALL = 300, 20, 1000, 0.9
"""For telling IDs, dates and open text: answers looked at, and how many distinct ones are many."""
PHRASES = 0.25
"""Text is open answers, and not IDs, when more than this share of it is phrases."""
FEW_WORDS, READINGS = 3, 4
"""The most worded answers among numbers that are ends or no answer; readings kept of numbers."""
UNIT_SAMPLE, UNIT_SHARE, LONGEST_LABEL = 20, 0.8, 200
"""Answers looked at for a unit; the share that must carry it; the longest label with a number."""
FEWEST_LIKE_ITEMS, SHARED_WORDS = 3, 3
"""So many neighbours are a battery if their questions open with so many of the same words."""
UNLIKE_WIDTH = 1.4
"""Items of an average are on different scales when one is this many times as wide."""
