"""Every number that ranks a candidate at a cursor.

The first four tables are log-odds for each unit of a feature; `python -m benchmarks.recall.fit --write` fits them.
The rest is set by judgement, because the gauge cannot see it.
"""

from __future__ import annotations

# Which member follows the dot.
MEMBER: dict[str, float] = {
    "against_type": -0.13,
    "arguments_at_hand": -0.32,
    "arguments_lacking": -0.78,
    "best_guess": -0.06,
    "bias": 1.17,
    "by_name_only": -1.3,
    "comes_next": 0.94,
    "common_name": -0.72,
    "constructor": -1.6,
    "doc_on_topic": 1.61,
    "files_using": 0.66,
    "guessed": 0.16,
    "has_result": -0.54,
    "home_imported": 0.34,
    "home_is_related": 0.52,
    "in_related_files": 0.18,
    "in_lookalikes": 0.87,
    "in_similar_code": 0.14,
    "in_test": -0.14,
    "inherited_from_afar": -0.52,
    "mostly_in_related_files": 0.55,
    "mostly_near_lookalikes": 0.78,
    "namesakes": -0.93,
    "near_lookalikes": 0.63,
    "never_used": 1.77,
    "not_constructible": -0.45,
    "one_file_using": -0.21,
    "private": -2.33,
    "rare_words_on_topic": 1.42,
    "rare_words_out_of_sight": -0.5,
    "resolved": 1.15,
    "result_on_topic": 0.85,
    "returns_missing": 1.46,
    "returns_same": 0.83,
    "returns_unused_import": 0.17,
    "same_folder": 0.44,
    "seen_on_receiver": -0.12,
    "share_at_hand": 0.93,
    "share_of_uses": -0.09,
    "static": -0.01,
    "takes_unused_local": 0.35,
    "too_common": 0.0,
    "type": -2.67,
    "uses": -0.36,
    "words_in_sight": -0.86,
    "words_nearby": 0.7,
    "words_of_function": 0.36,
    "words_of_intent": -0.09,
    "words_of_missing": 2.19,
    "words_of_subject": -0.6,
}

# Which symbol a new statement or expression uses.
EXPRESSION: dict[str, float] = {
    "above": 0.75,
    "arguments_at_hand": -0.38,
    "arguments_lacking": -0.72,
    "below": -0.24,
    "beside_import": 0.3,
    "bias": -3.9,
    "by_name_only": -0.68,
    "called_on": 0.57,
    "comes_next": 0.86,
    "common_name": -0.82,
    "constructor": -1.41,
    "doc_on_topic": 1.87,
    "few_unused": -0.15,
    "field": 0.99,
    "files_using": 0.58,
    "guessed": -1.36,
    "has_result": -0.21,
    "home_imported": 0.23,
    "home_is_related": -0.8,
    "imported": 0.28,
    "in_class": -0.6,
    "in_related": -0.01,
    "in_related_files": 0.28,
    "in_lookalikes": 1.07,
    "in_module": 0.26,
    "in_similar_code": 0.24,
    "in_test": -0.96,
    "inherited_from_afar": -0.12,
    "local": 1.21,
    "mostly_in_related_files": -0.3,
    "mostly_near_lookalikes": -0.06,
    "namesakes": -0.72,
    "near_lookalikes": 0.84,
    "neighbour": 1.17,
    "never_used": 1.42,
    "not_constructible": -1.5,
    "of_unused_type": 1.19,
    "on_topic": -0.18,
    "one_file_using": -0.3,
    "own_field": 0.21,
    "own_member": 0.46,
    "private": -0.59,
    "rare_words_on_topic": 1.19,
    "rare_words_out_of_sight": -0.86,
    "result_on_topic": 0.71,
    "returns_missing": 0.69,
    "returns_same": 1.11,
    "returns_unused_import": -1.22,
    "same_folder": 0.28,
    "seen_on_receiver": 0.0,
    "share_at_hand": 0.4,
    "share_of_uses": 0.42,
    "static": -0.16,
    "takes_unused_local": 0.97,
    "too_common": -0.0,
    "topic": 0.45,
    "type": -1.63,
    "unused_import": 1.46,
    "unused_local": 0.14,
    "used_by_related": -0.18,
    "uses": -0.83,
    "words_in_sight": -1.67,
    "words_nearby": 0.45,
    "words_of_function": 1.31,
    "words_of_intent": 0.25,
    "words_of_missing": 2.36,
    "words_of_subject": -0.06,
}

# Which line of similar code is what comes at the cursor.
CONTINUATION: dict[str, float] = {
    "all_above": 2.41,
    "all_below": 0.51,
    "all_known": -0.68,
    "alone": 0.05,
    "already_there": -2.61,
    "at_hand": 3.15,
    "bias": -10.36,
    "both_sides": -0.81,
    "defines_missing": 2.36,
    "in_function": -1.14,
    "in_test": -0.85,
    "relatedness": 0.23,
    "near_above": 0.01,
    "near_below": 1.5,
    "next_above": 1.3,
    "next_below": 0.38,
    "no_statement": -2.14,
    "off_centre": -0.11,
    "outdented": -0.27,
    "own_file": 0.41,
    "place": 2.38,
    "repeats": 0.02,
    "resembles_neighbour": -0.17,
    "same_folder": 0.29,
    "same_function": 0.75,
    "same_indent": 0.57,
    "second_above": -0.39,
    "second_below": 0.93,
    "matching_line": 1.53,
    "trivial": -1.97,
    "unknown_words": -1.21,
    "uses_import": 1.58,
    "uses_local": 1.15,
    "words": 0.59,
}

# Which existing call of a likely symbol is nearly the one that will be written.
EXAMPLE: dict[str, float] = {
    "bias": -2.64,
    "goes_on": -0.42,
    "in_function": 0.55,
    "in_test": -0.26,
    "relatedness": 0.82,
    "namesakes": -0.12,
    "other_receiver": 0.29,
    "own_file": 0.93,
    "place": 2.16,
    "repeats": 0.06,
    "rivals": -0.4,
    "same_receiver": 0.76,
    "symbol": 0.88,
    "unknown_words": -1.02,
    "uses_local": 1.04,
    "words_of_other_functions": -1.01,
}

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
