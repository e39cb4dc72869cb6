"""BERT's vocab.txt, which holds a WordPiece model."""
