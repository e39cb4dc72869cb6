"""The interfaces of tiktoken, sentencepiece, transformers and vLLM, with Tokenry doing the work.

Each adapter compiles an `Engine` of its own, and follows its library's defaults and not ours.
"""
