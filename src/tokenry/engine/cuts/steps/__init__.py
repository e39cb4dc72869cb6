"""The rule of each step of the pipeline: where its input may be cut.

A rule's last argument, `later`, says where the later steps allow the step's output to be cut. Its
other arguments are what the step was made from.
"""
