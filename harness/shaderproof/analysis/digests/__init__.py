"""Digests of shader source that ignore comments, formatting and local names.

The digests are committed in users' baselines, so they depend on the source text alone: no include is resolved, no macro
is expanded, and text that does not compile still has a digest.

    tokens       text to tokens, with one token for each directive
    outline      tokens to functions and declarations
    local_names  numbers a function's parameters and local variables
    punctuation  the canonical braces, semicolons and parentheses
    ordering     sorts the declarations and commands whose order has no effect
    shaderlab    the ShaderLab around the programs
    graphs       the digests of a graph's settings and nodes
    parts        a file to its named parts, each with a digest

A second digest, of dataflow, lets a function change as far as its goldens guard it.

    guards            what the goldens guard, as `code_guard` measures it
    output_parameters the functions that may write an argument
    syntax, values    a function's syntax tree, and its symbolic values
    dataflow          the symbolic evaluation
    records           the digests as the baseline stores them
    renames, changes  the comparison of a project's files with their records
"""
