"""From ids to what a model takes: templates, windows, padding, chats and chunks."""
