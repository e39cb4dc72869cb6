"""Print Markdown tables a row at a time."""


def print_row(label, columns, widths):
    padded = [column.rjust(width) for column, width in zip(columns, widths, strict=True)]
    print("|", " | ".join([label.ljust(30), *padded]), "|", flush=True)


def print_heading(label, columns):
    widths = [max(len(column), 10) for column in columns]
    print_row(label, columns, widths)
    print_row("-" * 30, ["-" * (width - 1) + ":" for width in widths], widths)
    return widths
