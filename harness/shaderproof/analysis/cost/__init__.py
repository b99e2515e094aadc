"""Shader cost: counts of the IR's operations, static and as executed. They are not a GPU's instructions or cycles.

results         the costs and their changes, as plain data
counting        the operations that each metric counts, and the source lines that they come from
assets          `compute_shader_cost`, which returns a cached result without importing the compiler
asset_counter   the static counts of the passes or kernels of one asset, in the variants of `variant_search`
measurement     renders a frame whose programs have the counters of `instrumentation`
changes         compares two revisions' costs
"""
