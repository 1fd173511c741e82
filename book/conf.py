"""Build the book with: sphinx-build -W book book/_build/html"""

import os
import sys
from pathlib import Path

from labkit.course.display import BOOK_VARIABLE

sys.path.insert(0, str(Path(__file__).parent / "_tools"))
os.environ[BOOK_VARIABLE] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `labkit notebooks --open` runs them
os.environ.pop("MPLBACKEND", None)  # any backend but Jupyter's own would drop the figures

project = html_title = "Neural tracking from scratch"
extensions = ["myst_nb", "prepare"]
exclude_patterns = ["_build", "generated/*.txt"]

myst_enable_extensions = ["amsmath", "colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_timeout = 600
nb_execution_raise_on_error = True
nb_output_stderr = "warn"
nb_merge_streams = True
nb_code_prompt_show = "Show the drawing code"
nb_code_prompt_hide = "Hide the drawing code"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
}
html_static_path = ["_static"]
html_css_files = ["book.css"]
mathjax_path = "mathjax/tex-svg.js"
mathjax4_config = {"output": {"fontPath": "[mathjax]"}}  # or rare symbols would come from a CDN
