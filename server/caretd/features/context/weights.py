"""Every number that ranks a candidate at a cursor.

The first four tables are log-odds for each unit of a feature; `python -m benchmarks.recall.fit --write` fits them.
The rest is set by judgement, because the gauge cannot see it.
"""

from __future__ import annotations

# Which member follows the dot.
MEMBER: dict[str, float] = {
    "against_type": -0.18,
    "arguments_at_hand": -0.37,
    "arguments_lacking": -0.83,
    "best_guess": -0.07,
    "bias": 1.28,
    "by_name_only": -1.21,
    "comes_next": 0.93,
    "common_name": -0.75,
    "constructor": -1.63,
    "doc_on_topic": 1.5,
    "files_using": 0.67,
    "guessed": 0.13,
    "has_result": -0.51,
    "home_imported": 0.37,
    "home_is_kin": 0.45,
    "in_kin_files": 0.15,
    "in_lookalikes": 0.68,
    "in_similar_code": 0.31,
    "in_test": -0.16,
    "inherited_from_afar": -0.49,
    "mostly_in_kin_files": 0.49,
    "mostly_near_lookalikes": 0.9,
    "namesakes": -0.81,
    "near_lookalikes": 0.56,
    "never_used": 1.84,
    "not_constructible": -0.45,
    "one_file_using": -0.19,
    "private": -2.28,
    "rare_words_on_topic": 1.35,
    "rare_words_out_of_sight": -0.48,
    "resolved": 1.09,
    "result_on_topic": 0.88,
    "returns_missing": 1.5,
    "returns_same": 0.67,
    "returns_unused_import": 0.2,
    "same_folder": 0.46,
    "seen_on_receiver": -0.13,
    "share_at_hand": 0.95,
    "share_of_uses": -0.14,
    "static": 0.06,
    "takes_unused_local": 0.34,
    "too_common": 0.0,
    "type": -2.61,
    "uses": -0.32,
    "words_in_sight": -0.81,
    "words_nearby": 0.77,
    "words_of_function": 0.45,
    "words_of_intent": 0.04,
    "words_of_missing": 2.24,
    "words_of_subject": -0.69,
}

# Which symbol a new statement or expression uses.
EXPRESSION: dict[str, float] = {
    "above": 0.82,
    "arguments_at_hand": -0.2,
    "arguments_lacking": -0.74,
    "below": -0.13,
    "beside_import": 0.33,
    "bias": -3.93,
    "by_name_only": -0.66,
    "called_on": 0.63,
    "comes_next": 0.81,
    "common_name": -0.87,
    "constructor": -1.35,
    "doc_on_topic": 2.09,
    "few_unused": -0.07,
    "field": 0.88,
    "files_using": 0.59,
    "guessed": -1.5,
    "has_result": -0.19,
    "home_imported": 0.26,
    "home_is_kin": -0.9,
    "imported": 0.12,
    "in_class": -0.52,
    "in_kin": 0.01,
    "in_kin_files": 0.23,
    "in_lookalikes": 0.97,
    "in_module": 0.23,
    "in_similar_code": 0.53,
    "in_test": -1.05,
    "inherited_from_afar": -0.06,
    "local": 1.09,
    "mostly_in_kin_files": -0.26,
    "mostly_near_lookalikes": -0.33,
    "namesakes": -0.77,
    "near_lookalikes": 0.82,
    "neighbour": 1.13,
    "never_used": 1.42,
    "not_constructible": -1.44,
    "of_unused_type": 1.11,
    "on_topic": -0.18,
    "one_file_using": -0.3,
    "own_field": 0.3,
    "own_member": 0.42,
    "private": -0.51,
    "rare_words_on_topic": 1.13,
    "rare_words_out_of_sight": -0.83,
    "result_on_topic": 0.72,
    "returns_missing": 0.84,
    "returns_same": 0.99,
    "returns_unused_import": -1.14,
    "same_folder": 0.32,
    "seen_on_receiver": 0.0,
    "share_at_hand": 0.13,
    "share_of_uses": 0.41,
    "static": -0.2,
    "takes_unused_local": 1.02,
    "too_common": -0.0,
    "topic": 0.4,
    "type": -1.49,
    "unused_import": 1.47,
    "unused_local": 0.3,
    "used_by_kin": -0.12,
    "uses": -0.86,
    "words_in_sight": -1.54,
    "words_nearby": 0.51,
    "words_of_function": 1.23,
    "words_of_intent": 0.19,
    "words_of_missing": 2.4,
    "words_of_subject": -0.02,
}

# Which line of similar code is what comes at the cursor.
CONTINUATION: dict[str, float] = {
    "all_above": 2.38,
    "all_below": 0.61,
    "all_known": -0.67,
    "alone": 0.1,
    "already_there": -2.71,
    "at_hand": 3.23,
    "bias": -10.48,
    "both_sides": -0.82,
    "defines_missing": 2.32,
    "in_function": -1.02,
    "in_test": -0.8,
    "kinship": 0.22,
    "near_above": -0.06,
    "near_below": 1.47,
    "next_above": 1.37,
    "next_below": 0.35,
    "no_statement": -2.02,
    "off_centre": -0.07,
    "outdented": -0.33,
    "own_file": 0.4,
    "place": 2.4,
    "repeats": 0.03,
    "resembles_neighbour": -0.26,
    "same_folder": 0.29,
    "same_function": 0.8,
    "same_indent": 0.52,
    "second_above": -0.28,
    "second_below": 0.86,
    "telling": 1.59,
    "trivial": -2.0,
    "unknown_words": -1.19,
    "uses_import": 1.62,
    "uses_local": 1.16,
    "words": 0.55,
}

# Which existing call of a likely symbol is nearly the one that will be written.
EXAMPLE: dict[str, float] = {}

# The gauge hides only calls, of names that are new to the file and declared in another, and types nothing of them.
# So it would teach that fields, familiar names and the file's own symbols are never needed.
UNMEASURED: dict[str, float] = {
    "data": -1.5,
    "used_here": -1.5,
    "same_file": -2.0,
    "named_nearby": -1.0,
    "overridden": 1.0,
}

# How much each kind of prediction counts, by what is at the cursor.
NEXT_SYMBOL = {"member": 1.0, "line": 1.0, "expression": 1.0, "call": 0.15, "comment": 0.3}
# For a line without the receiver or the callee that is typed.
NEXT_LINE = {"member": 0.1, "line": 1.0, "expression": 0.6, "call": 0.1, "comment": 0.3}
LEAST_CHANCE = 0.0005  # a prediction below it is not even offered

CALLEE = 0.95
OUTER_CALLEE = 0.4
CURRENT_PARAMETER_TYPE = 0.3
OTHER_PARAMETER_TYPE = 0.08
CALL_SITE = 0.12  # of its symbol's chance: the best example shows how a call is written, even if it is not copied
IMPORT_LINE = 0.2  # of its symbol's chance
NAMED_AT_CURSOR = 0.6
USED_NEARBY = 0.03  # on the next line; less further away
OVERRIDDEN = 0.3
CALLER = 0.5  # of the function being edited
TEST = 0.4
IMPORTS = 0.25
NEWEST_EDIT = 0.3
ASKED_FOR_EDIT = 0.9
EDITED_ODDS = 3.0  # a symbol that was just changed in another file is so much likelier to be used
OPEN_FILE = 0.02
DIAGNOSTIC = 0.6
PROJECT = 0.1
PINNED = 1.0


def symbol_weights(*, is_member: bool) -> dict[str, float]:
    return (MEMBER if is_member else EXPRESSION) | UNMEASURED
