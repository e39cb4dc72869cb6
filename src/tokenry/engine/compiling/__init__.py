"""Turns a spec into the engine's tables. A tokenizer from the cache folder imports none of this.

`lowering` gives the `stages` of a spec: `steps` and one of the `models`, each with its rule for
cuts. `tables` compiles those for an encoder, whose cache starts with the likely `snippets`.
`decoders` compiles the way back.
"""
