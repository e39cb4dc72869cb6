# The compiled parts of the engine that other packages may use, to run its steps on their own data.

from tokenry.engine.cuts.scanner cimport SPARE_CUTS, UTF8, Scan, Scanner, Source, Sources
from tokenry.engine.pipeline.runner cimport Pipeline
from tokenry.engine.pipeline.workspace cimport TEXT, Pieces, Snippets, Workspace, add_snippet
from tokenry.engine.runtime.documents cimport view
from tokenry.engine.runtime.encoder cimport Encoder
