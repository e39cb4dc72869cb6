"""What a tokenizer is: frozen, validated data, one module for each stage."""

from tokenry.spec.added import AddedToken
from tokenry.spec.config import Config
from tokenry.spec.patterns import Pattern
from tokenry.spec.template import Template
from tokenry.spec.tokenizer import Edition, Spec

__all__ = ["AddedToken", "Config", "Edition", "Pattern", "Spec", "Template"]
