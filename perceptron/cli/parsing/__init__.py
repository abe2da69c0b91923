"""Parse a delimited text file into rows of numbers. This package prints nothing.

1. If two interpretations are plausible and give different results, raise InputError with
   the location and the remedy. An explicit option overrides any inference.
2. `predict` gets one entry for each data row, even if a value is missing.

records           lines, delimiters and records   cells     the meaning of one cell
serial_log        timestamps and boot messages    header    where the rows begin
table             the rows, as text               numeric   the rows, as numbers
features          the feature columns             labels    the label column
dataset           input of train and check        messages  InputError, and formatting
prediction_input  input of predict and export
"""
