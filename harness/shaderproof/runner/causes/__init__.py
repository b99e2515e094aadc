"""Groups the failures of a run by the file or property whose change caused them.

    results        the data that the reports show
    failures       the files that each failure of a run depends on
    descriptions   two versions of a file to a `FileChange`, with a reader from `formats`
    attribution    the changes that reach each failure to causes; the entry point for `diff`
    history        the versions of files in the commit that last wrote each golden
    inference      causes without the old versions, from the dependencies that the failures share
    checking       the entry point for `check`

A passing run imports only `results`.
"""
