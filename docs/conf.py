"""Sphinx settings. The checks themselves are in ``_ext/tutorial``."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "Noisewise"
author = "The Noisewise authors"
copyright = "2027, the Noisewise authors. MIT licence"
language = "en"

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_design",
    "sphinxcontrib.bibtex",
    "tutorial",
    "tutorial.citations",
    "tutorial.cloud",
    "tutorial.source_links",
    "tutorial.type_links",
    "tutorial.glossary",
    "tutorial.passages",
    "tutorial.paths",
]
exclude_patterns = ["_build", "_ext"]
templates_path = ["_templates"]
nitpicky = True

# The tutorial extension runs each notebook, once, for both its page and its figures.
nb_execution_mode = "off"
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
myst_enable_extensions = ["dollarmath"]

# Each path takes its pages in the order of the tables of contents.
_on_both_paths = [
    "statistics/foundations",
    "statistics/gaussian_1d",
    "statistics/sampling",
    "statistics/pca_idea",
    "statistics/pca_mathematics",
]
_plant_cases = ["ldpe", "tablet_spectra", "kamyr", "tennessee_eastman", "plant_export"]
_microscope = [
    "statistics/poisson",
    "statistics/signal_and_noise",
    "statistics/dose",
    "statistics/pca_for_counts",
    "notebooks/plot_case_spectrum_image",
]
_plant = [
    "statistics/control_charts",
    "statistics/gaussian_2d",
    "pca/*",
    "cases/index",
    *(f"notebooks/plot_case_{case}" for case in _plant_cases),
]
reading_paths = {
    "the microscope path": _on_both_paths + _microscope,
    "the plant path": _on_both_paths + _plant,
}

# Some glossary terms are everyday words too. These have their meaning only on some pages,
_about_plants = ["pca/*", "statistics/control_charts", "cases/*", "notebooks/plot_case_*"]
glossary_pages = {
    "Drift": ["pca/*", "notebooks/plot_case_plant_export", "reference/benchmarks"],
    "Gain": ["statistics/dose", "statistics/pca_for_counts", "reference/api"],
    "Gap": [*_about_plants, "reference/benchmarks", "reference/other_software"],
    "Phase": ["statistics/pca_*", "*spectrum_image", "cases/*", "reference/benchmarks"],
    "Plane": [*_about_plants, "statistics/pca_*"],
    "Reference": [*_about_plants, "reference/benchmarks", "reference/other_software"],
    "sample": ["statistics/sampling", "statistics/gaussian_*"],
    "Smearing": _about_plants,
    "Tag": [*_about_plants, "reference/data", "reference/exports", "reference/other_software"],
}
# and none has it in these phrases.
glossary_everyday_uses = r"""
    \bmeans\b | (not|to|they|can|may|words?)\s+mean
    | gains | gain\s+(a|by|at|nothing) | the\s+gap\s+is | gap\s+between
    | (we|to|test|then)\s+score | (in|by)\s+contrast | phase\s+(I|contrast)\b
    | partial\s+least\s+squares | independent\s+directions?
"""

bibtex_default_style = "tutorial"
bibtex_reference_style = "tutorial"

autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
napoleon_custom_sections = [("Attributes", "params_style")]
napoleon_use_param = False
napoleon_use_rtype = False
# The types in docstrings are plain words, or belong to other projects.
nitpick_ignore_regex = [("py:(class|obj|exc)", r"(?!noisewise\.).*")]

html_theme = "pydata_sphinx_theme"
html_title = "Noisewise"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_js_files = ["drawer.js", "theme_mode.js"]
html_favicon = "_static/favicon.svg"
html_scaled_image_link = False
html_copy_source = False
html_use_index = False
html_domain_indices = False
html_sidebars = {"index": []}
html_theme_options = {
    "navbar_align": "left",
    "secondary_sidebar_items": {"**": ["page-toc"], "index": []},
    "footer_start": ["copyright"],
    "footer_end": [],
    "pygments_light_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}
