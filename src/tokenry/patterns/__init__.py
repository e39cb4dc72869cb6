"""Patterns, compiled: source -> tree -> NFA -> automaton, or a backtracker where there is none."""

from tokenry.patterns.backtracker import Backtracker
from tokenry.patterns.compiler import compile_pattern, replace
from tokenry.patterns.dfa import Automaton
from tokenry.patterns.ready import graphemes, one_of, run_of, script_runs, words

__all__ = [
    "Automaton",
    "Backtracker",
    "compile_pattern",
    "graphemes",
    "one_of",
    "replace",
    "run_of",
    "script_runs",
    "words",
]
