"""A corpus as ids in files that a training loop can memory-map.

Writing starts in `run`, which plans the run and takes the folder (`locking`, `replacing`). Each
worker runs `portions`, which feeds a `writer` from one of the `encoders`. `layouts` has the bytes
of the files, `manifest` describes them, and `folder` stores them. `dataset` opens shards, `packing`
puts their documents in rows, and `verifying` checks them.
"""
