"""A local page that shows tokens as you type: `app` serves, and `views` makes its data."""
